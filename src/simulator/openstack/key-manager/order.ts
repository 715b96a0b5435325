import { generateKeyPairSync, randomBytes } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import { accepted, type Call, type Caller, noContent, ok, type Routes } from "../api/call.ts";
import { badRequest, notFound } from "../api/errors.ts";
import { oneOf, openObject } from "../api/schema.ts";
import { addContainer } from "./container.ts";
import { addSecret, fieldsOf, NEW_SECRET } from "./secret.ts";
import { type Barbican, newStored, type Order, type SecretFields, timeOf } from "./state.ts";
import { invalid, pageOf, readBody } from "./wire.ts";

const NEW = openObject({ type: oneOf("key", "asymmetric"), meta: NEW_SECRET }, "type", "meta");

const DONE = { status: "ACTIVE", sub_status: "Unknown", sub_status_message: "Unknown" };

/** The store turns down an algorithm that it does not know. Any other failure comes later, and is not explained. */
function failureOf({ algorithm }: SecretFields): JsonObject {
  const isKnown = /^(aes|des|desede|hmacsha(1|256|384|512)|diffie_hellman|dsa|rsa|ec)$/i.test(algorithm ?? "");
  const [error_status_code, reason] = isKnown
    ? ["500", "failure seen - please contact site administrator."]
    : ["400", "issue seen - Secret generate supported plugin not found.."];
  return { status: "ERROR", error_status_code, error_reason: `Process TypeOrder ${reason}` };
}

export function orderRoutes(barbican: Barbican): Routes {
  const view = ({ id, created, updated, type, meta, creator_id, outcome }: Order): object => ({
    created,
    updated,
    type,
    meta,
    creator_id,
    ...outcome,
    order_ref: barbican.refOf("order", id),
  });

  function existing({ param, caller }: Call): Order {
    const order = barbican.orders.get(param("id"));
    if (order?.projectId !== caller.projectId) throw notFound("Order not found.");
    return order;
  }

  return {
    "GET /orders": (call) => {
      const own = [...barbican.orders.values()].filter(({ projectId }) => projectId === call.caller.projectId);
      return pageOf(barbican, call, "orders", own.map(view));
    },

    "POST /orders": async (call) => {
      const { type, meta } = await readBody(call, "Order", NEW);
      const fields = fieldsOf(meta);
      if (meta.payload !== undefined) throw invalid("Order", `'payload' not allowed for ${type} type order`);
      const missing = (["algorithm", "bit_length"] as const).find((name) => !meta[name]);
      if (missing) throw invalid("Order", `'${missing}' is required field for ${type} type order`);
      if (Number(meta.bit_length) % 8 !== 0) throw badRequest("Provided field value is not supported");

      const order: Order = {
        ...newStored(call.caller),
        type,
        meta: { ...meta, name: fields.name, expiration: fields.expiration && `${fields.expiration}.000000` },
        outcome: { status: "PENDING" },
      };
      barbican.orders.set(order.id, order);
      barbican.region.clock.later(() => {
        const generate = type === "key" ? generateKey : generatePair;
        const made = generate(barbican, call.caller, fields, meta.payload_content_type ?? "application/octet-stream");
        Object.assign(order, { updated: timeOf(), outcome: made ? { ...DONE, ...made } : failureOf(fields) });
      });
      return accepted({ order_ref: barbican.refOf("order", order.id) });
    },

    "GET /orders/:id": (call) => ok(view(existing(call))),

    // What the order has made stays.
    "DELETE /orders/:id": (call) => {
      barbican.orders.delete(existing(call).id);
      return noContent();
    },
  };
}

function generateKey(barbican: Barbican, caller: Caller, fields: SecretFields, type: string): JsonObject | undefined {
  const bits = fields.bit_length ?? 0;
  const isKnown = /^(aes|3?des|hmacsha(1|256|384|512))$/i.test(fields.algorithm ?? "");
  if (!isKnown || ![64, 128, 192, 256].includes(fields.mode?.toLowerCase() === "xts" ? bits / 2 : bits))
    return undefined;
  const { id } = addSecret(
    barbican,
    caller,
    { ...fields, secret_type: "symmetric" },
    { type, bytes: randomBytes(bits / 8) },
  );
  return { secret_ref: barbican.refOf("secret", id) };
}

/** Barbican also makes DSA keys, which are left out here. */
function generatePair(barbican: Barbican, caller: Caller, fields: SecretFields, type: string): JsonObject | undefined {
  const modulusLength = fields.bit_length ?? 0;
  if (fields.algorithm?.toLowerCase() !== "rsa" || ![1024, 2048, 4096].includes(modulusLength)) return undefined;
  const { privateKey, publicKey } = generateKeyPairSync("rsa", {
    modulusLength,
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
  const entries = Object.entries({ private: privateKey, public: publicKey }).map(([secret_type, pem]) => ({
    name: `${secret_type}_key`,
    secretId: addSecret(barbican, caller, { ...fields, secret_type }, { type, bytes: Buffer.from(pem) }).id,
  }));
  const { id } = addContainer(barbican, caller, { name: fields.name, type: "rsa", entries });
  return { container_ref: barbican.refOf("container", id) };
}
