/** As much of Barbican as it takes to give a load balancer its certificates. */
import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type Call, type Caller, created, noContent, ok, owns, type Routes, under } from "../api/call.ts";
import { badRequest, forbidden, notFound } from "../api/errors.ts";
import type { Service } from "../api/service.ts";
import { timestamp } from "../api/values.ts";
import type { Region } from "../region.ts";

export interface Stored {
  readonly projectId: string;
  /** What a GET shows. */
  readonly fields: JsonObject;
  /** Only a secret has one. */
  readonly payload?: Buffer;
}

type Noun = "secret" | "container";

export class Barbican {
  readonly url: string;
  /** Secrets and containers, by their URLs. */
  readonly objects: Map<string, Stored> = new Map();

  constructor(region: Region) {
    this.url = `${region.url}/key-manager/v1`;
  }

  find(reference: string, caller: Caller): Stored | undefined {
    const stored = this.objects.get(reference);
    return stored && owns(caller, stored.projectId) ? stored : undefined;
  }
}

export function keyManagerService(barbican: Barbican): Service {
  const version = { id: "v1", status: "stable", links: [{ rel: "self", href: `${barbican.url}/` }] };
  return {
    name: "key-manager",
    catalog: { type: "key-manager", name: "barbican", path: "" },
    openRoutes: { "GET /": () => ({ status: 300, body: { versions: { values: [version] } } }) },
    routes: under("/v1", {
      ...routesOf(barbican, "secret", readSecret),
      ...routesOf(barbican, "container", readContainer),
    }),
    malformedBody: "Malformed JSON",
    errorReply: ({ status, message }) => ({
      status,
      body: { code: status, title: STATUS_CODES[status], description: message },
    }),
  };
}

type Reader = (body: JsonObject, barbican: Barbican, caller: Caller) => Omit<Stored, "projectId">;

function routesOf(barbican: Barbican, noun: Noun, read: Reader): Routes {
  const referenceOf = (id: string): string => `${barbican.url}/${noun}s/${id}`;
  function existing({ param, caller }: Call): Stored {
    const stored = barbican.objects.get(referenceOf(param("id")));
    if (!stored) throw notFound(noun === "secret" ? "Secret not found." : "Secrets container not found.");
    if (!owns(caller, stored.projectId)) throw forbidden("Attempt not allowed - please review your privileges");
    return stored;
  }
  return {
    [`POST /${noun}s`]: ({ body, caller }) => {
      if (!isObject(body)) throw badRequest("Malformed JSON");
      const reference = referenceOf(randomUUID());
      const link = { [`${noun}_ref`]: reference };
      const { fields, payload } = read(body, barbican, caller);
      const standard = { name: body.name ?? null, status: "ACTIVE", created: timestamp(), creator_id: caller.userId };
      barbican.objects.set(reference, {
        projectId: caller.projectId,
        payload,
        fields: { ...standard, ...fields, ...link },
      });
      return created(link);
    },
    [`GET /${noun}s/:id`]: (call) => ok(existing(call).fields),
    [`DELETE /${noun}s/:id`]: (call) => {
      existing(call);
      barbican.objects.delete(referenceOf(call.param("id")));
      return noContent();
    },
  };
}

function readSecret({
  payload,
  payload_content_type,
  payload_content_encoding,
  secret_type,
}: JsonObject): ReturnType<Reader> {
  const fields = { secret_type: secret_type ?? "opaque" };
  if (payload === undefined) return { fields };
  if (typeof payload !== "string" || typeof payload_content_type !== "string") {
    throw badRequest("If 'payload' is supplied, 'payload_content_type' must also be supplied.");
  }
  return {
    fields: { ...fields, content_types: { default: payload_content_type } },
    payload: Buffer.from(payload, payload_content_encoding === "base64" ? "base64" : "utf8"),
  };
}

function readContainer({ type, secret_refs = [] }: JsonObject, barbican: Barbican, caller: Caller): ReturnType<Reader> {
  if (!["generic", "rsa", "certificate"].includes(String(type)) || !Array.isArray(secret_refs)) {
    throw badRequest("Provided object does not match schema 'Container'.");
  }
  for (const entry of secret_refs) {
    if (!isObject(entry) || !barbican.find(String(entry.secret_ref), caller)) {
      throw notFound(`Secret provided for '${isObject(entry) ? entry.name : entry}' doesn't exist.`);
    }
  }
  return { fields: { type, secret_refs } };
}
