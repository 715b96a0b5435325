import { ArgumentError, blockList, fromWire, int, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import type { Cloud, Fields } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { reportedTime } from "../times.ts";
import { idOf, importById, listAll, type Order, orders, trimmed } from "./api.ts";
import { expirationOf, expiry } from "./fields.ts";

const meta = {
  algorithm: string("Such as `aes` or `rsa`.").required().comparedAs(trimmed),
  bit_length: int("The key's length, a multiple of 8.")
    .required()
    .check((bits) => (bits > 0 && bits % 8 === 0 ? undefined : "must be a multiple of 8")),
  mode: string("The cipher's mode, such as `cbc`.").optional().comparedAs(trimmed),
  name: string("The name of what is made.").optional().comparedAs(trimmed),
  expiration: expiry("When the key disappears, in RFC 3339 form."),
  payload_content_type: string("The type to store it as. `application/octet-stream` unless set.").optional(),
};

const schema = {
  type: string("`key` makes a secret, and `asymmetric` a container with a pair of them.")
    .required()
    .replaces()
    .oneOf("key", "asymmetric"),
  meta: blockList("The key to make. It is required.", meta).atMost(1).replaces().local(),
  order_ref: string("The order's URL.").computed(),
  secret_ref: string("The URL of the secret that a `key` order has made.").computed(),
  container_ref: string("The URL of the container that an `asymmetric` order has made.").computed(),
  status: string("`PENDING`, `ACTIVE` or `ERROR`.").computed(),
  sub_status: string("A finer status.").computed(),
  sub_status_message: string("The same in words.").computed(),
  creator_id: string("The user who placed the order.").computed(),
  created: string("When it was placed.").computed().local(),
  updated: string("When it last changed.").computed().local(),
};

export const order: OpenStackResource = openstackResource({
  type: "openstack_keymanager_order_v1",
  description: "Has Barbican generate a key, which never reaches state. Destroying the order leaves the key.",
  schema,
  timeouts: { create: "30m", delete: "30m" },

  validate(config) {
    if (config.meta !== UNKNOWN && config.meta.length === 0)
      throw new ArgumentError("meta", "An order needs a meta block.");
  },

  async create(cloud, { values, save }) {
    const [wanted] = values.meta.map((one) => toWire(meta, { ...one, expiration: expirationOf(one) ?? null }));
    const options = { proof: { by: "nothing", candidates }, importIdOf: idOf } as const;
    const id = idOf((await cloud.create(orders, { type: values.type, meta: wanted }, options)).order_ref);
    save({ id });
    const done = await cloud.waitFor("the key to be generated", async () => {
      const current = await cloud.get(orders, id);
      return current.status === "PENDING" ? undefined : current;
    });
    if (done.status === "ERROR")
      throw new Error(`Barbican could not fill the order: ${done.error_reason ?? "no reason"}`);
    cloud.keep(orders, id, done);
  },

  async read(cloud, { state }) {
    const found = await cloud.find(orders, state.id);
    if (!found) return null;
    const absent = { mode: null, name: null, payload_content_type: null };
    return {
      ...fromWire(schema, found),
      meta: found.meta && [{ ...absent, ...fromWire(meta, found.meta), expiration: expirationOf(found.meta) }],
      created: reportedTime(found.created),
      updated: reportedTime(found.updated),
    };
  },

  delete: (cloud, { state }) => cloud.remove(orders, state.id),

  import: importById,
});

async function candidates(cloud: Cloud, fields: Fields): Promise<Order[]> {
  const labelOf = ({ type, meta }: Pick<Order, "type" | "meta">): string =>
    JSON.stringify([type, trimmed(meta?.name ?? ""), trimmed(meta?.algorithm ?? ""), meta?.bit_length]);
  return (await listAll(cloud, orders)).filter((found) => labelOf(found) === labelOf(fields));
}
