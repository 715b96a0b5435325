import { randomBytes } from "node:crypto";
import { isRecord } from "../../../http/message.ts";
import type { Query } from "../../../http/paths.ts";
import type { ByMarker, Fields } from "./proof.ts";

const LONGEST_DESCRIPTION = 255;
const MARKER = /(?:^| )freehold-creating-[0-9a-f]{16}$/;

/** One create's marker. A description keeps the user's text before it, so that one left behind hides nothing. */
export class Marker {
  readonly text: string = `freehold-creating-${randomBytes(8).toString("hex")}`;
  /** The request's fields, with the marker. */
  readonly marked: Fields;
  /** The update that takes it off. */
  readonly removal: Fields;
  /** Narrows a list to little more than the objects that carry it. */
  readonly query: Query;
  readonly #field: ByMarker["field"];

  constructor({ field, blank, filter }: ByMarker, fields: Fields) {
    this.#field = field;
    const own = fields[field];
    const value = field === "tags" ? [...(Array.isArray(own) ? own : []), this.text] : this.#after(String(own ?? ""));
    this.marked = { ...fields, [field]: value };
    this.removal = { [field]: own ?? (blank === null ? null : field === "tags" ? [] : "") };
    this.query = filter?.(fields) ?? { [field]: field === "tags" ? this.text : value };
  }

  isOn(object: unknown): boolean {
    const value = isRecord(object) ? object[this.#field] : undefined;
    return Array.isArray(value) ? value.includes(this.text) : typeof value === "string" && value.endsWith(this.text);
  }

  #after(description: string): string {
    const characters = [...description];
    // One that is too long by itself stays so, for the cloud to refuse before anything exists.
    const room = characters.length > LONGEST_DESCRIPTION ? undefined : LONGEST_DESCRIPTION - this.text.length - 1;
    return description ? `${characters.slice(0, room).join("")} ${this.text}` : this.text;
  }
}

/** The object as it is without a marker, which a create that is under way or was killed may have left on it. */
export function unmarked<T>(object: T): T {
  if (!isRecord(object)) return object;
  const { description, tags } = object;
  if (typeof description === "string" && MARKER.test(description)) {
    return { ...object, description: description.replace(MARKER, "") };
  }
  if (Array.isArray(tags) && tags.some((tag) => MARKER.test(tag))) {
    return { ...object, tags: tags.filter((tag) => !MARKER.test(tag)) };
  }
  return object;
}
