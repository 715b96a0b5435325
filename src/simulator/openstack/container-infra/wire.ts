/** Magnum's dialect: bare objects, WSME's checks, and JSON Patch. */
import { isObject, type JsonObject } from "../../core/json.ts";
import { type Call, ok, type Reply } from "../api/call.ts";
import { ApiError, badRequest } from "../api/errors.ts";
import { paginate } from "../api/listing.ts";
import { anything, array, nullable, object, oneOf, record, type Schema, string } from "../api/schema.ts";
import { str } from "../api/values.ts";
import type { Labels, Magnum, Row } from "./state.ts";

export const text: Schema<string | null> = nullable(string({ min: 1 }));

export const labels: Schema<Labels | null> = nullable(record(string(), (value) => str(value)));

export function errorReply({ status, message }: ApiError): Reply {
  const code = status < 500 ? "client" : "server";
  const error = { request_id: "", code, status, title: message.split(".")[0], detail: message, links: [] };
  return { status, body: { errors: [error] } };
}

export function requireVersion({ version }: Call, first: string, method: string): void {
  if (version.atLeast(first)) return;
  throw new ApiError(
    406,
    `Version ${version} was requested but the requested API ${method} is not supported for this version.`,
  );
}

export function viewOf({ region }: Magnum, collection: string, { id, ...fields }: Row): JsonObject {
  return {
    uuid: id,
    ...fields,
    links: [{ href: `${region.url}/container-infra/v1/${collection}/${id}`, rel: "self" }],
  };
}

export function listOf<R extends Row>(
  magnum: Magnum,
  call: Call,
  plural: string,
  rows: R[],
  view: (row: R) => object,
): Reply {
  const unknown = [...call.query.keys()].find((key) => !["limit", "marker", "sort_key", "sort_dir"].includes(key));
  if (unknown) throw badRequest(`Unknown argument: "${unknown}"`);
  const { items, next } = paginate(call, { sorted: rows, pageSize: magnum.region.settings.pageSize });
  return ok({ [plural]: items.map(view), next: next?.href });
}

export function labelDifferences(parent: Labels | null, own: Labels | null): JsonObject {
  const [theirs, ours] = [new Map(Object.entries(parent ?? {})), new Map(Object.entries(own ?? {}))];
  return {
    labels_overridden: Object.fromEntries([...theirs].filter(([key, value]) => (ours.get(key) ?? value) !== value)),
    labels_added: Object.fromEntries([...ours].filter(([key]) => !theirs.has(key))),
    labels_skipped: Object.fromEntries([...theirs].filter(([key]) => !ours.has(key))),
  };
}

const operations = array(
  object(
    { op: oneOf("add", "replace", "remove"), path: string({ pattern: /^\/[\w-]+$/ }), value: anything },
    "op",
    "path",
  ),
);

/** The fields that a patch sets. One that it removes is null. */
export function readPatch(body: unknown, mayChange: readonly string[], mustStay: readonly string[] = []): JsonObject {
  const entries = operations(body, "patch").map(({ op, path, value }): [string, unknown] => {
    const name = path.slice(1);
    if (!mayChange.includes(name)) throw badRequest(`'${path}' is an internal attribute and can not be updated`);
    if (op === "remove") {
      if (mustStay.includes(name)) throw badRequest(`'${path}' is a mandatory attribute and can not be removed`);
      return [name, null];
    }
    if (value === undefined || value === null) throw badRequest("'add' and 'replace' operations needs value");
    if (typeof value === "object") throw badRequest("Invalid input for field/attribute value. Wrong type.");
    return [name, name === "labels" ? parseLabels(String(value)) : value];
  });
  return Object.fromEntries(entries);
}

/** Magnum takes a Python literal. This takes JSON, with either kind of quotes. */
function parseLabels(literal: string): JsonObject {
  for (const json of [literal, literal.replaceAll("'", '"')]) {
    try {
      const parsed: unknown = JSON.parse(json);
      if (isObject(parsed)) return parsed;
    } catch {
      // The other spelling may do.
    }
  }
  throw badRequest("Couldn't apply patch. Reason: the labels are not a dictionary.");
}
