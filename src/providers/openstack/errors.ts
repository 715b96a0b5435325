import { ApiError } from "./client/index.ts";

export function isRefusal(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

/** For a call whose purpose is that something be gone. Use it as `.catch(unlessGone)`. */
export function unlessGone(error: unknown): void {
  if (!(error instanceof ApiError && error.isNotFound)) throw error;
}

/** The error for a create that meets an existing object. We never take one over unasked. */
export function collision(what: string, id: string): Error {
  // The id may be a name, so it is quoted for a shell.
  const quoted = /^[\w./@][\w./@-]*$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`;
  return new Error(
    `${what} already exists, and is not in this state. To manage it here, import it:\n\n` +
      `  tofu import ADDRESS ${quoted}\n\nADDRESS is this resource's address, as shown above. Terraform has the same command.`,
  );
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
