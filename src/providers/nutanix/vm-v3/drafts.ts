// Reading blocks that may be partly unknown.
import { UNKNOWN } from "../../../sdk/index.ts";

export type Maybe<T> = T | typeof UNKNOWN | null | undefined;

export function known<T>(value: Maybe<T>): T | undefined {
  return value === UNKNOWN || value === null ? undefined : value;
}

/** The content of a block that is written at most once. */
export function only<T>(blocks: Maybe<readonly Maybe<T>[]>): T | undefined {
  return known(known(blocks)?.[0]);
}

/** Modules written for the incumbent pass "", 0 or {} to mean "no opinion". An unknown value counts as stated. */
export function isStated(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** What the block says, or else what the device has. For a new device, that is unknown. */
export function statedOr<T>(value: T, had: T | undefined): T | typeof UNKNOWN {
  if (isStated(value)) return value;
  return had === undefined ? UNKNOWN : had;
}

type Texts = Readonly<Record<string, Maybe<string>>>;

/** A reference's id, if it has one. */
export function uuidOf(reference: Maybe<Texts>): string | typeof UNKNOWN | undefined {
  return reference === UNKNOWN ? UNKNOWN : reference?.uuid || undefined;
}

/** As `statedOr`, but a reference to the same object is no change, however it is spelt. */
export function referenceOr<T extends Maybe<Texts>>(value: T, had: T | undefined): T | typeof UNKNOWN {
  const isNews = uuidOf(value) !== undefined && uuidOf(value) !== uuidOf(had);
  return isNews ? value : had === undefined ? UNKNOWN : had;
}
