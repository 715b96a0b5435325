export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const MAX_BYTES = 1024 * 1024;
const MAX_DEPTH = 32;

/** Why a request's body could not be read. */
export class BodyError extends Error {
  readonly kind: "size" | "nesting" | "syntax";

  constructor(kind: BodyError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The request's JSON body, or undefined if it has none. */
export async function readJson(request: Request): Promise<unknown> {
  if (!request.body) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would reset the connection before the client has read the refusal.
  for await (const chunk of request.body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new BodyError("size", `The request body is larger than ${MAX_BYTES} bytes.`);
    chunks.push(chunk);
  }
  if (size === 0) return undefined;
  const body = parse(Buffer.concat(chunks).toString());
  if (isDeeperThan(MAX_DEPTH, body)) {
    throw new BodyError("nesting", `The request body is nested more than ${MAX_DEPTH} levels deep.`);
  }
  return body;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new BodyError("syntax", "The request body is not JSON.");
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

/** A copy without the named keys. */
export function omit<T extends object, K extends keyof T>(object: T, ...keys: readonly K[]): Omit<T, K> {
  const copy = { ...object };
  for (const key of keys) delete copy[key];
  return copy;
}

/** A copy with only those of the named keys that the object has. */
export function pick<T extends object, K extends keyof T>(object: T, ...keys: readonly K[]): Pick<T, K> {
  const present = keys.filter((key) => Object.hasOwn(object, key));
  return Object.fromEntries(present.map((key) => [key, object[key]])) as Pick<T, K>;
}
