import { bool, fromWire, int, type Memory, map, string, toWire } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import { atLeast } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, onlyMatch } from "../errors.ts";
import { createSettled, removeFully, updateSettled } from "../firewall/pending.ts";
import { type FloatingIp, floatingIps } from "../networking/api.ts";
import { tenant_id } from "../networking/fields.ts";
import { withAddress } from "../networking/floating-ip-server.ts";
import { pools, type Vip, vips } from "./api.ts";
import { port, protocol } from "./fields.ts";

function isPersistence({ type = "", cookie_name, ...others }: Record<string, string>): string | undefined {
  if (Object.keys(others).length > 0) return "can have only the keys type and cookie_name";
  if (!type && !cookie_name) return undefined;
  if (!/^(SOURCE_IP|HTTP_COOKIE|APP_COOKIE)$/.test(type)) return "needs a type: SOURCE_IP, HTTP_COOKIE or APP_COOKIE";
  return (type === "APP_COOKIE") === Boolean(cookie_name)
    ? undefined
    : "takes a cookie_name with APP_COOKIE, and only then";
}

function withoutBlanks(entries: Readonly<Record<string, string | null | undefined>>): Record<string, string> {
  return Object.fromEntries(Object.entries(entries).flatMap(([key, value]) => (value ? [[key, value]] : [])));
}

const schema = {
  name: string("A name, which need not be unique.").required(),
  description: string("Free text.").optional().computed(),
  pool_id: string("The pool. It must have the same protocol, and no other VIP.").required(),
  subnet_id: string("The subnet of its address.").required().replaces(),
  address: address("Its address.").optional().computed().replaces(),
  protocol,
  port: port("The port to listen on.").replaces(),
  persistence: map(
    string(),
    "Keeps a client on one member: `type` is `SOURCE_IP`, `HTTP_COOKIE`, or `APP_COOKIE` with a `cookie_name`.",
  )
    .optional()
    .local()
    .check(isPersistence)
    .comparedAs(withoutBlanks),
  conn_limit: int("The most connections at once, or -1 for no limit.")
    .optional()
    .computed()
    .check(atLeast(-1))
    .wire("connection_limit"),
  floating_ip: address("An existing floating IP, by address, to lead to it.").optional().local(),
  admin_state_up: bool("Whether it is switched on.").optional().computed(),
  port_id: string("The Neutron port that holds its address.").computed(),
  tenant_id,
};

export const vip: OpenStackResource = openstackResource({
  type: "openstack_lb_vip_v1",
  description: "The address and port on which a load balancer's pool is reached.",
  schema,

  async create(cloud, { values, save }) {
    // Neutron refuses a second VIP with status 500, which does not show that nothing was made.
    const { vip_id } = await cloud.get(pools, values.pool_id);
    if (vip_id) throw collision(`A VIP of the pool ${values.pool_id}`, vip_id);
    const body = { ...toWire(schema, values), session_persistence: withoutBlanks(values.persistence ?? {}) };
    const created = await createSettled(cloud, vips, body, save);
    await moveFloatingIp(cloud, created, null, values.floating_ip);
  },

  async read(cloud, { state, memory }) {
    const found = await cloud.find(vips, state.id);
    if (!found) return null;
    const { session_persistence } = found;
    const persistence = session_persistence && withoutBlanks(session_persistence);
    // A floating IP that this argument does not name belongs to another resource.
    const isKept = !state.floating_ip || (await floatingIpOn(cloud, found, state.floating_ip, memory));
    return { ...fromWire(schema, found), persistence, floating_ip: isKept ? undefined : "" };
  },

  async update(cloud, { prior, values, changed }) {
    if ([...changed].some((name) => name !== "floating_ip" && name in schema)) {
      // An update that does not mention the persistence ends it.
      const session_persistence = withoutBlanks(values.persistence ?? {});
      await updateSettled(cloud, vips, prior.id, { ...toWire(schema, values, changed), session_persistence });
    }
    if (changed.has("floating_ip")) {
      await moveFloatingIp(cloud, await cloud.get(vips, prior.id), prior.floating_ip, values.floating_ip);
    }
  },

  delete: (cloud, { state }) => removeFully(cloud, vips, state.id),
});

async function floatingIpOn(
  cloud: Cloud,
  { port_id }: Vip,
  at: string,
  memory?: Memory,
): Promise<FloatingIp | undefined> {
  return (await withAddress(cloud, at, memory)).find((candidate) => candidate.port_id === port_id);
}

async function moveFloatingIp(cloud: Cloud, target: Vip, from: string | null, to: string | null): Promise<void> {
  const next = to ? onlyMatch(await withAddress(cloud, to), floatingIps.noun, `the address ${to}`) : undefined;
  if (next?.port_id && next.port_id !== target.port_id) {
    throw new Error(`The floating IP ${to} leads to port ${next.port_id}. Release it there first.`);
  }
  // A fixed address can have only one floating IP from a network, so the old one goes first.
  const previous = from ? await floatingIpOn(cloud, target, from) : undefined;
  if (previous) await cloud.update(floatingIps, previous.id, { port_id: null });
  if (next && !next.port_id) await cloud.update(floatingIps, next.id, { port_id: target.port_id });
}
