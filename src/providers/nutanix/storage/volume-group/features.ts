import type { Field, Values } from "../../../../sdk/index.ts";
import { flag, one } from "../../wire.ts";
import { dig } from "../drafts.ts";
import type { Features } from "./api.ts";

const features = { flash_mode: one("Keeping data on flash.", { is_enabled: flag("Whether it stays there.") }) };
export type FeatureValues = Values<typeof features>[];

export const storageFeatures = (description: string): Field<FeatureValues> => one(description, features);

export const isFlash = (values: unknown): unknown => dig(values, "flash_mode", "is_enabled");

/** Prism may leave out a flash mode that is off. */
export function decodeFeatures(found: Features | undefined, state: FeatureValues = []): FeatureValues {
  if (!found?.flashMode && isFlash(state) !== true) return state;
  return [{ flash_mode: [{ is_enabled: found?.flashMode?.isEnabled ?? false }] }];
}
