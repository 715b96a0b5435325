import type { Cloud, Kind, Query } from "../client/index.ts";

interface Stored {
  readonly status?: string;
  readonly creator_id?: string | null;
  readonly created?: string | null;
  readonly updated?: string | null;
}

export interface Secret extends Stored {
  readonly secret_ref: string;
  readonly name?: string | null;
  readonly secret_type?: string;
  readonly algorithm?: string | null;
  readonly bit_length?: number | null;
  readonly mode?: string | null;
  readonly expiration?: string | null;
  /** Missing while the secret has no payload. */
  readonly content_types?: Readonly<Record<string, string>>;
}

export interface Entry {
  readonly name?: string | null;
  readonly secret_ref: string;
}

export interface Container extends Stored {
  readonly container_ref: string;
  readonly name?: string | null;
  readonly type?: string;
  readonly secret_refs?: readonly Entry[];
  readonly consumers?: readonly { readonly name?: string; readonly URL?: string }[];
}

export interface Order extends Stored {
  readonly order_ref: string;
  readonly type?: string;
  readonly meta?: Pick<Secret, "name" | "algorithm" | "bit_length" | "mode" | "expiration">;
  readonly secret_ref?: string;
  readonly container_ref?: string;
  readonly sub_status?: string;
  readonly sub_status_message?: string;
  readonly error_reason?: string;
}

/** List these with `listAll`. An object has no id but the end of its URL. */
function kindOf<T>(noun: string): Kind<T> {
  return { service: "key-manager", noun, path: [`${noun}s`], plural: `${noun}s`, idField: `${noun}_ref` };
}

export const secrets: Kind<Secret> = kindOf("secret");
export const containers: Kind<Container> = kindOf("container");
export const orders: Kind<Order> = kindOf("order");

/** Takes an object's URL or its id. The URL's host is never called. */
export function idOf(reference: string): string {
  return reference.replace(/\/$/, "").replace(/.*\//s, "");
}

export function importById(reference: string): { id: string } {
  return { id: idOf(reference) };
}

const LARGEST_PAGE = 100;

/** Barbican's link to the next page has lost the filters, so following it would skip matches. */
export async function listAll<T>(cloud: Cloud, kind: Kind<T>, filters: Query = {}): Promise<T[]> {
  const found: T[] = [];
  for (;;) {
    const query = { ...filters, limit: LARGEST_PAGE, offset: found.length };
    const page = await cloud.call<Record<string, unknown>>(kind.service, { method: "GET", path: kind.path, query });
    const items = page?.[kind.plural];
    if (!Array.isArray(items)) throw new Error(`Barbican's reply has no list of ${kind.plural}.`);
    found.push(...items);
    if (!page.next || items.length === 0 || found.length >= Number(page.total)) return found;
  }
}

/** Barbican URL-decodes a name twice and matches it as SQL's LIKE does, so this finds at least that text. */
export function like(text: string | null | undefined): string | undefined {
  return text?.trim().replace(/[%+\\]/g, "_") || undefined;
}

/** Barbican strips the white space around every text that it is sent as JSON. */
export function trimmed(text: string): string {
  return text.trim();
}
