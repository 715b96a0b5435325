import { fromWire, int, string, toWire, type Values } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import { between, isNotEmpty } from "../checks.ts";
import type { Cloud, Fields, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { floatingIps, type PortForwarding } from "./api.ts";
import { description } from "./fields.ts";
import { ROUTE_PATIENCE_MS } from "./floating-ip.ts";
import { createKeyed, splitId } from "./keyed.ts";

const lowerCase = (text: string): string => text.toLowerCase();

const schema = {
  floatingip_id: string("The floating IP, which must not be associated with a port.")
    .required()
    .replaces()
    .local()
    .check(isNotEmpty),
  protocol: string("Such as `tcp` or `udp`.").required().comparedAs(lowerCase),
  external_port: int("The port number on the floating IP.").required().check(between(1, 65535)),
  internal_port_id: string("The Neutron port that gets the traffic.").required(),
  internal_ip_address: address("One of that port's IPv4 addresses.").required(),
  internal_port: int("The port number at that address.").required().check(between(1, 65535)),
  description,
};

export const portForwarding: OpenStackResource = openstackResource({
  type: "openstack_networking_portforwarding_v2",
  description: "Leads one port number of a floating IP to an inside address, so that several servers can share it.",
  schema,

  async create(cloud, { values, save }) {
    const { floatingip_id } = values;
    const keyed = {
      kind: forwardingsOf(floatingip_id),
      key: ["protocol", "external_port"],
      importIdOf: (id: string) => `${floatingip_id}/${id}`,
    };
    save({ id: await onceReachable(cloud, () => createKeyed(cloud, keyed, encode(values))) });
  },

  async read(cloud, { state }) {
    const forwarding = await cloud.find(forwardingsOf(state.floatingip_id), state.id);
    return forwarding ? fromWire(schema, forwarding) : null;
  },

  update(cloud, { prior, values, changed }) {
    // Neutron checks the inside end from the request alone, and fails if a part of it is left out.
    const fields = { ...toWire(schema, values, changed), ...encode(values) };
    return onceReachable(cloud, () => cloud.update(forwardingsOf(prior.floatingip_id), prior.id, fields));
  },

  delete: (cloud, { state }) => cloud.remove(forwardingsOf(state.floatingip_id), state.id),

  import(text) {
    const [floatingip_id, id] = splitId(text, "FLOATINGIP_ID/ID");
    return { floatingip_id, id };
  },
});

export function forwardingsOf(floatingIpId: string): Kind<PortForwarding> {
  return {
    service: "network",
    noun: "port forwarding",
    path: [...floatingIps.path, floatingIpId, "port_forwardings"],
    singular: "port_forwarding",
    plural: "port_forwardings",
  };
}

function encode(values: Values<typeof schema>): Fields {
  return toWire(schema, { ...values, protocol: lowerCase(values.protocol) });
}

/** Repeats a write while no router joins the port's subnet to the external network. */
function onceReachable<T>(cloud: Cloud, write: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(write, ({ reason }) => reason.includes("is not reachable from subnet"), ROUTE_PATIENCE_MS);
}
