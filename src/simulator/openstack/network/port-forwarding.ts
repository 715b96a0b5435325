import { conflict } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { editable, needed, OPTIONAL_ATTRIBUTES } from "./attributes.ts";
import * as check from "./checks.ts";
import { badResourceRequest } from "./errors.ts";
import { findRouter } from "./floating-ip.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { FloatingIp, PortForwarding, Router } from "./model.ts";
import { removeForwarding } from "./port-store.ts";
import type { Context, Neutron } from "./state.ts";

const protocol = check.oneOf("dccp", "icmp", "ipv6-icmp", "sctp", "tcp", "udp");
const portNumber = check.range(1, 65535);

const refusal = (reason: string): Error => badResourceRequest("port_forwarding", reason);
const rangeOf = (port: number): string => `${port}:${port}`;

export const portForwardings: Resource = defineKind({
  singular: "port_forwarding",
  plural: "port_forwardings",
  path: "floatingips/:parent/port_forwardings",
  parent: { field: "floatingip_id", collection: (neutron) => neutron.floatingIps },
  extension: "floating-ip-port-forwarding",
  lacks: [...OPTIONAL_ATTRIBUTES.filter((name) => name !== "description"), "project_id", "tenant_id"],
  attributes: {
    protocol: needed(protocol),
    external_port: needed(portNumber),
    internal_port: needed(portNumber),
    internal_port_id: needed(check.uuid),
    internal_ip_address: needed(check.address),
    description: editable(check.text, { extension: "floating-ip-port-forwarding-description" }),
  },
  collection: (neutron) => neutron.portForwardings,
  create(context, input, standard, floatingip_id) {
    const forwarding = { ...standard, ...input, floatingip_id };
    route(context, forwarding);
    return context.neutron.portForwardings.add(forwarding);
  },
  update(context, forwarding, input) {
    route(context, { ...forwarding, ...input });
    return input;
  },
  remove: ({ neutron }, forwarding) => removeForwarding(neutron, forwarding),
  view: (_, { external_port, internal_port }) => ({
    floatingip_id: undefined,
    external_port_range: rangeOf(external_port),
    internal_port_range: rangeOf(internal_port),
  }),
});

/** Checks a forwarding, and gives its floating IP to the router that carries it. */
function route(context: Context, forwarding: PortForwarding): void {
  const { neutron } = context;
  const { internal_port_id, internal_ip_address } = forwarding;
  checkCollisions(neutron, forwarding);
  const [bound] = neutron.floatingIps.where("port_id", internal_port_id);
  if (bound) {
    throw conflict(
      `Cannot create port forwarding to floating IP ${bound.floating_ip_address} (${bound.id}) with port ` +
        `${internal_port_id} using fixed IP ${internal_ip_address}, as that port already has a binding floating IP.`,
      "PortHasBindingFloatingIP",
    );
  }
  const floatingIp = neutron.floatingIps.referenced(forwarding.floatingip_id);
  if (floatingIp.port_id) {
    throw conflict(
      `Cannot associate floating IP ${floatingIp.floating_ip_address} (${floatingIp.id}) with port ${internal_port_id} ` +
        `using fixed IP ${internal_ip_address}, as that fixed IP already has a floating IP on external network ` +
        `${floatingIp.floating_network_id}.`,
      "FloatingIPPortAlreadyAssociated",
    );
  }
  neutron.floatingIps.revise(floatingIp, { router_id: routerFor(context, floatingIp, forwarding).id });
}

function checkCollisions(neutron: Neutron, forwarding: PortForwarding): void {
  const others = neutron.portForwardings
    .where("protocol", forwarding.protocol)
    .filter(({ id }) => id !== forwarding.id);
  const keys = {
    internal_port: ["internal_port_id", "internal_ip_address", "internal_port"],
    external_port: ["floatingip_id", "external_port"],
  } as const;
  for (const side of ["internal_port", "external_port"] as const) {
    if (!others.some((other) => keys[side].every((field) => other[field] === forwarding[field]))) continue;
    const range = rangeOf(forwarding[side]);
    throw refusal(
      `There is a port collision with the ${side}_range. The following ranges collides: ${range} and ${range}`,
    );
  }
}

function routerFor({ neutron, caller }: Context, floatingIp: FloatingIp, forwarding: PortForwarding): Router {
  const port = neutron.ports.find(forwarding.internal_port_id, caller);
  const addresses = port.fixed_ips.filter((ip) => !ip.ip_address.includes(":"));
  const target = addresses.find((ip) => ip.ip_address === forwarding.internal_ip_address);
  if (!target) {
    throw refusal(
      `Requested internal IP address ${forwarding.internal_ip_address} is not suitable for internal neutron port ` +
        `${port.id}, as its fixed_ips are ${repr(addresses)}`,
    );
  }
  const router = findRouter(neutron, target, floatingIp.floating_network_id);
  if (!router) {
    throw refusal(
      `External network ${floatingIp.floating_network_id} is not reachable from subnet ${target.subnet_id}. ` +
        `Cannot set Port forwarding for port ${port.id} with Floating IP ${floatingIp.id}`,
    );
  }
  if (floatingIp.router_id && floatingIp.router_id !== router.id) {
    throw refusal(
      `The Floating IP ${floatingIp.id} had been set on router ${floatingIp.router_id}, the internal Neutron port ` +
        `${port.id} can not reach it`,
    );
  }
  return router;
}
