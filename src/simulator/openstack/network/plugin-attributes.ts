import type { Schema } from "../api/schema.ts";
import { type Attribute, editable } from "./attributes.ts";
import * as check from "./checks.ts";

/** The standard attributes that no service plugin's objects have. */
export const TAGS_AND_HISTORY: readonly string[] = ["tags", "created_at", "updated_at", "revision_number"];

/** A description that needs no extension. */
export const ownDescription: Attribute<string, "editable"> = editable(check.text);

/** An address that keeps its spelling, as the core's do not. */
export const addressAsGiven: Schema<string> = (value, attribute) => {
  check.address(value, attribute);
  return String(value);
};
