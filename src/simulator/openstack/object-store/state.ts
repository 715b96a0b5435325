import { createHash } from "node:crypto";
import type { Region } from "../region.ts";

/** Stored headers, by their names in lower case. Values are kept as they came, a character for each byte. */
export type Stored = Record<string, string>;

export interface Data {
  readonly size: number;
  readonly md5: string;
  /** Missing for large data, of which only the size and the checksum are kept. */
  readonly bytes: Buffer | undefined;
}

export interface SwiftObject {
  readonly data: Data;
  readonly timestamp: string;
  /** "null" for an object written while versioning was off. */
  readonly versionId: string;
  readonly isDeleteMarker?: boolean;
  /** It can be reached only by its version id. */
  readonly isRetired?: boolean;
  headers: Stored;
}

export interface Container {
  readonly timestamp: string;
  headers: Stored;
  /** Each name's versions, newest first. */
  readonly objects: Map<string, SwiftObject[]>;
}

export interface Account {
  readonly timestamp: string;
  headers: Stored;
  readonly containers: Map<string, Container>;
}

export const LARGEST_KEPT: number = 2 ** 20;
export const NO_DATA: Data = { size: 0, md5: createHash("md5").digest("hex"), bytes: Buffer.alloc(0) };

export class Swift {
  readonly region: Region;
  readonly #accounts = new Map<string, Account>();
  #ticks = 0;

  constructor(region: Region) {
    this.region = region;
  }

  /** An account springs into being when it is first used. */
  account(name: string): Account {
    const account = this.#accounts.get(name) ?? { timestamp: this.timestamp(), headers: {}, containers: new Map() };
    this.#accounts.set(name, account);
    return account;
  }

  findAccount(name: string): Account | undefined {
    return this.#accounts.get(name);
  }

  /** Seconds with five decimals. No two are equal, since they also serve as version ids. */
  timestamp(): string {
    this.#ticks = Math.max(this.#ticks + 1, Date.now() * 100);
    return (this.#ticks / 100_000).toFixed(5);
  }
}

/** The object that a name now stands for. An expired one is gone at once. */
export function current(container: Container | undefined, name: string): SwiftObject | undefined {
  const [object] = container?.objects.get(name) ?? [];
  const hasExpired = Number(object?.headers["x-delete-at"]) * 1000 <= Date.now();
  return object?.isDeleteMarker || object?.isRetired || hasExpired ? undefined : object;
}

export function namesIn(container: Container | undefined, prefix = ""): string[] {
  const names = [...(container?.objects.keys() ?? [])];
  return names.filter((name) => name.startsWith(prefix) && current(container, name)).sort(byBytes);
}

export function usageOf(container: Container): { count: number; bytes: number } {
  const sizes = [...container.objects.keys()].flatMap((name) => current(container, name)?.data.size ?? []);
  return { count: sizes.length, bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

export function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export async function receive(body: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Data> {
  const hash = createHash("md5");
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    hash.update(chunk);
    size += chunk.length;
    if (size <= LARGEST_KEPT) chunks.push(chunk);
  }
  return { size, md5: hash.digest("hex"), bytes: size <= LARGEST_KEPT ? Buffer.concat(chunks) : undefined };
}
