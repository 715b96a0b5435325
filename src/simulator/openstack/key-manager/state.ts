import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import type { Call, Caller } from "../api/call.ts";
import { forbidden, notFound } from "../api/errors.ts";
import { UUID } from "../api/values.ts";
import type { Region } from "../region.ts";

export interface Acl {
  readonly "project-access": boolean;
  readonly users: readonly string[];
  readonly created: string;
  readonly updated: string;
}

export interface Stored {
  readonly id: string;
  readonly projectId: string;
  readonly creator_id: string;
  readonly created: string;
  updated: string;
  acl?: Acl;
}

export interface SecretFields {
  readonly name: string | null;
  readonly secret_type: string;
  readonly algorithm: string | null;
  readonly bit_length: number | null;
  readonly mode: string | null;
  readonly expiration: string | null;
}

export interface Secret extends Stored {
  readonly fields: SecretFields;
  content?: { readonly type: string; readonly bytes: Buffer };
  metadata: Readonly<Record<string, string>>;
}

export interface Entry {
  readonly name: string | null;
  readonly secretId: string;
}

export interface Container extends Stored {
  readonly name: string | null;
  readonly type: string;
  entries: readonly Entry[];
}

export interface Order extends Stored {
  readonly type: string;
  readonly meta: JsonObject;
  /** Its status, and what came of it. */
  outcome: JsonObject;
}

/** UTC without a zone, to the second. */
export function timeOf(date: Date = new Date()): string {
  return date.toISOString().slice(0, 19);
}

export function newStored({ projectId, userId }: Caller): Stored {
  return { id: randomUUID(), projectId, creator_id: userId, created: timeOf(), updated: timeOf() };
}

/** An administrator of another project may not, and neither may a colleague if the object is private. */
export function mayManage(caller: Caller, { projectId, creator_id, acl }: Stored): boolean {
  const isOpen = acl?.["project-access"] ?? true;
  return caller.projectId === projectId && (caller.isAdmin || isOpen || caller.userId === creator_id);
}

export function mayRead(caller: Caller, stored: Stored): boolean {
  return mayManage(caller, stored) || (stored.acl?.users.includes(caller.userId) ?? false);
}

export type Rule = (caller: Caller, stored: Stored) => boolean;

export class Barbican {
  readonly region: Region;
  readonly url: string;
  readonly secrets: Map<string, Secret> = new Map();
  readonly containers: Map<string, Container> = new Map();
  readonly orders: Map<string, Order> = new Map();

  constructor(region: Region) {
    this.region = region;
    this.url = `${region.url}/key-manager/v1`;
  }

  refOf(noun: "secret" | "container" | "order", id: string): string {
    return `${this.url}/${noun}s/${id}`;
  }

  /** An expired secret is as good as deleted. */
  liveSecret(id: string): Secret | undefined {
    const secret = this.secrets.get(id);
    const expiration = secret?.fields.expiration;
    return expiration && expiration <= timeOf() ? undefined : secret;
  }

  secretOf(call: Call, rule: Rule): Secret {
    return allowed(call, "secret", this.liveSecret(call.param("id")), "Secret not found.", rule);
  }

  containerOf(call: Call, rule: Rule): Container {
    return allowed(call, "container", this.containers.get(call.param("id")), "Secrets container not found.", rule);
  }

  /** What another service finds at a secret's or a container's URL. */
  find(reference: string, caller: Caller): { readonly payload?: Buffer } | undefined {
    const id = reference.split("/").at(-1) ?? "";
    const secret = reference === this.refOf("secret", id) ? this.liveSecret(id) : undefined;
    const stored = reference === this.refOf("container", id) ? this.containers.get(id) : secret;
    return stored && (caller.isAdmin || mayRead(caller, stored)) ? { payload: secret?.content?.bytes } : undefined;
  }
}

function allowed<T extends Stored>(call: Call, noun: string, stored: T | undefined, missing: string, rule: Rule): T {
  if (!UUID.test(call.param("id"))) throw notFound(`Not Found. Provided ${noun} id is invalid.`);
  if (!stored) throw notFound(missing);
  if (rule(call.caller, stored)) return stored;
  throw forbidden(`This ${noun} attempt not allowed - please review your user/project privileges`);
}
