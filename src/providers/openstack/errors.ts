import { ApiError } from "./client/index.ts";

export { collision } from "../../http/advice.ts";

export function isRefusal(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

/** For a call whose purpose is that something be gone. Use it as `.catch(unlessGone)`. */
export function unlessGone(error: unknown): void {
  if (!(error instanceof ApiError && error.isNotFound)) throw error;
}

/** The one object that a search must find. */
export function onlyMatch<T extends { readonly id: string }>(found: readonly T[], noun: string, criteria: string): T {
  const [first] = found;
  if (!first) throw new Error(`No ${noun} matches ${criteria}.`);
  if (found.length === 1) return first;
  const ids = found.slice(0, 10).map(({ id }) => id);
  const more = found.length > ids.length ? ", …" : "";
  throw new Error(`${found.length} ${noun}s match ${criteria}: ${ids.join(", ")}${more}. Narrow it down to one.`);
}
