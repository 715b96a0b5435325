import { type Call, type Caller, created, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { ApiError, badRequest, conflict, notFound } from "../api/errors.ts";
import { nullable, oneOf, openObject, record, type Schema, strictInteger, string } from "../api/schema.ts";
import { aclRoutes } from "./acl.ts";
import {
  type Barbican,
  mayManage,
  mayRead,
  newStored,
  type Rule,
  type Secret,
  type SecretFields,
  timeOf,
} from "./state.ts";
import { invalid, isLike, mediaTypeOf, pageOf, readBody, unexpectedType } from "./wire.ts";

const MOST_BYTES = 20_000;
const TEXT = "text/plain";
const CONTENT_TYPES = [TEXT, "application/octet-stream", "application/pkcs8"];

export interface NewSecret extends Partial<SecretFields> {
  readonly payload?: string;
  readonly payload_content_type?: string | null;
  readonly payload_content_encoding?: "base64";
}

export const NEW_SECRET: Schema<NewSecret> = openObject({
  name: nullable(string()),
  algorithm: string(),
  mode: string(),
  bit_length: strictInteger(1, 32_767),
  expiration: string(),
  secret_type: oneOf("symmetric", "passphrase", "private", "public", "certificate", "opaque"),
  payload: string({ max: Infinity }),
  payload_content_type: nullable(string()),
  payload_content_encoding: oneOf("base64"),
});

const METADATA = openObject({ metadata: record(string(), string()) }, "metadata");

const orAdmin =
  (rule: Rule): Rule =>
  (caller, stored) =>
    caller.isAdmin || rule(caller, stored);

export function secretRoutes(barbican: Barbican): Routes {
  const view = ({ id, created, updated, creator_id, fields, content }: Secret): object => ({
    created,
    updated,
    status: "ACTIVE",
    ...fields,
    creator_id,
    ...(content && { content_types: { default: content.type } }),
    secret_ref: barbican.refOf("secret", id),
  });

  return {
    "GET /secrets": (call) => {
      const live = [...barbican.secrets.values()].filter(({ id }) => barbican.liveSecret(id));
      return pageOf(barbican, call, "secrets", live.filter(filterOf(call)).map(view));
    },

    "POST /secrets": async (call) => {
      const body = await readBody(call, "Secret", NEW_SECRET);
      const { id } = addSecret(barbican, call.caller, fieldsOf(body), contentOf(body));
      return created({ secret_ref: barbican.refOf("secret", id) });
    },

    "GET /secrets/:id": (call) => ok(view(barbican.secretOf(call, orAdmin(mayRead)))),

    "GET /secrets/:id/payload": (call) => payloadOf(barbican.secretOf(call, mayRead), call),

    "PUT /secrets/:id": async (call) => {
      const secret = barbican.secretOf(call, mayManage);
      const type = mediaTypeOf(call.request);
      if (type !== TEXT && type !== "application/octet-stream") {
        throw unexpectedType("'application/octet-stream', 'text/plain'");
      }
      const sent = checkedSize(Buffer.from(await call.request.arrayBuffer()));
      if (sent.length === 0) throw badRequest("No data provided to process.");
      if (secret.content) throw conflict("Secret already has data, cannot modify it.");
      const isEncoded = type !== TEXT && call.request.headers.get("Content-Encoding") === "base64";
      secret.content = { type, bytes: isEncoded ? Buffer.from(sent.toString(), "base64") : sent };
      secret.updated = timeOf();
      return noContent();
    },

    "DELETE /secrets/:id": (call) => {
      const { id } = barbican.secretOf(call, orAdmin(mayManage));
      barbican.secrets.delete(id);
      for (const container of barbican.containers.values()) {
        container.entries = container.entries.filter(({ secretId }) => secretId !== id);
      }
      return noContent();
    },

    "GET /secrets/:id/metadata": (call) => ok({ metadata: barbican.secretOf(call, mayRead).metadata }),

    "PUT /secrets/:id/metadata": async (call) => {
      const secret = barbican.secretOf(call, mayManage);
      const entries = Object.entries((await readBody(call, "SecretMetadata", METADATA)).metadata);
      if (!entries.every(([key]) => /^[\w-]*$/.test(key))) throw badRequest("Invalid Key. Key must be URL safe.");
      secret.metadata = Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), value]));
      return created({ metadata_ref: call.url.href });
    },

    ...aclRoutes("/secrets/:id", (call) => barbican.secretOf(call, mayManage)),
  };
}

export function addSecret(
  barbican: Barbican,
  caller: Caller,
  fields: SecretFields,
  content: Secret["content"],
): Secret {
  const secret = { ...newStored(caller), fields, content, metadata: {} };
  barbican.secrets.set(secret.id, secret);
  return secret;
}

export function fieldsOf(body: NewSecret): SecretFields {
  const { name = null, secret_type = "opaque", algorithm = null, bit_length = null, mode = null } = body;
  const expiration = body.expiration ? parseTime(body.expiration) : null;
  if (expiration === undefined) throw invalid("Secret", "Invalid date for 'expiration'");
  if (expiration && expiration <= timeOf()) throw invalid("Secret", "'expiration' is before current time");
  return { name, secret_type, algorithm, bit_length, mode, expiration };
}

function parseTime(text: string): string | undefined {
  const time = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return /^\d{4}-/.test(text) && !Number.isNaN(time.getTime()) ? timeOf(time) : undefined;
}

function contentOf({ payload, payload_content_type, payload_content_encoding }: NewSecret): Secret["content"] {
  if (payload === undefined) {
    if (payload_content_type === undefined) return undefined;
    throw invalid("Secret", "payload must be provided when payload_content_type is specified");
  }
  if (!payload_content_type) {
    throw invalid("Secret", "If 'payload' is supplied, 'payload_content_type' must also be supplied.");
  }
  const type = payload_content_type.toLowerCase().replace(/\s*;\s*charset=utf-8$/, "");
  if (!CONTENT_TYPES.includes(type)) throw invalid("Secret", "payload_content_type is not one of those supported");
  if ((type === TEXT) === (payload_content_encoding === "base64")) {
    throw invalid(
      "Secret",
      `payload_content_encoding is not one of ${type === TEXT ? "None" : "['base64', 'binary']"}`,
    );
  }
  if (payload === "") throw invalid("Secret", "If 'payload' specified, must be non empty");
  checkedSize(Buffer.from(payload));
  return { type, bytes: Buffer.from(payload, type === TEXT ? "utf8" : "base64") };
}

function checkedSize(bytes: Buffer): Buffer {
  if (bytes.length <= MOST_BYTES) return bytes;
  throw new ApiError(413, "Provided information too large to process");
}

function payloadOf({ content }: Secret, { request }: Call): Reply {
  if (!content) throw notFound("Not Found. Sorry but your secret has no payload.");
  const accept = request.headers.get("Accept") ?? "*/*";
  const type = accept === "*/*" ? content.type : accept;
  if (!CONTENT_TYPES.includes(type)) throw new ApiError(406, "Wrong payload content-type.");
  return { status: 200, body: content.bytes, headers: { "Content-Type": type } };
}

function filterOf({ query, caller }: Call): (secret: Secret) => boolean {
  const isAclOnly = query.get("acl_only")?.toLowerCase() === "true";
  // Barbican decodes the name a second time.
  const name = new URLSearchParams(`name=${query.get("name")?.replaceAll("&", "%26") ?? ""}`).get("name");
  const [created, updated, expiration] = [
    timeFilter(query.get("created")),
    timeFilter(query.get("updated")),
    timeFilter(query.get("expiration")),
  ];
  return ({ fields, ...secret }) =>
    (isAclOnly ? (secret.acl?.users.includes(caller.userId) ?? false) : secret.projectId === caller.projectId) &&
    isLike(fields.name, name) &&
    isLike(fields.algorithm, query.get("alg")) &&
    isLike(fields.mode, query.get("mode")) &&
    (Number(query.get("bits")) || fields.bit_length) === fields.bit_length &&
    (query.get("secret_type") || fields.secret_type) === fields.secret_type &&
    created(secret.created) &&
    updated(secret.updated) &&
    expiration(fields.expiration);
}

/** Such as `gt:2030-01-01T00:00:00Z,lte:2031-01-01T00:00:00Z`. */
function timeFilter(filter: string | null): (time: string | null) => boolean {
  const bounds = (filter ? filter.split(",") : []).map((part) => {
    const [, operator = "e", text = ""] = /^(?:([gl]te?):)?(.*)$/s.exec(part) ?? [];
    const bound = parseTime(text);
    if (!bound) throw badRequest("URI provided invalid query string parameters.");
    return (time: string) => (time === bound ? operator.endsWith("e") : operator.startsWith(time > bound ? "g" : "l"));
  });
  return (time) => bounds.every((holds) => time !== null && holds(time));
}
