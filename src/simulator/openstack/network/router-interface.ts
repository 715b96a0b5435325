import { cidrsOverlap, contains, parseAddress, parseCidr } from "../../core/ip.ts";
import { pick } from "../../core/json.ts";
import { owns } from "../api/call.ts";
import { conflict, notFound } from "../api/errors.ts";
import * as check from "./checks.ts";
import { standardFields } from "./collection.ts";
import { badResourceRequest } from "./errors.ts";
import { DEVICE_OWNER, type Port, type Router, type Subnet } from "./model.ts";
import { chooseAddresses } from "./port-addresses.ts";
import { addPort, removePort, setAddresses } from "./port-store.ts";
import type { Context, Neutron } from "./state.ts";

export function interfacesOf(neutron: Neutron, router: Router): Port[] {
  return neutron.ports
    .where("device_id", router.id)
    .filter((port) => port.device_owner === DEVICE_OWNER.routerInterface);
}

export function subnetsOf(neutron: Neutron, ports: readonly Port[]): Subnet[] {
  return ports.flatMap((port) => port.fixed_ips.map((ip) => neutron.subnets.referenced(ip.subnet_id)));
}

/** The subnets of the router's interfaces and of its gateway. */
export function connectedSubnets(neutron: Neutron, router: Router): Subnet[] {
  return subnetsOf(neutron, neutron.ports.where("device_id", router.id));
}

export function checkNoOverlap(subnet: Subnet, connected: readonly Subnet[]): void {
  if (connected.includes(subnet))
    throw badResourceRequest("router", `Router already has a port on subnet ${subnet.id}`);
  const other = connected.find(({ cidr }) => cidrsOverlap(parseCidr(cidr), parseCidr(subnet.cidr)));
  if (!other) return;
  throw badResourceRequest(
    "router",
    `Cidr ${subnet.cidr} of subnet ${subnet.id} overlaps with cidr ${other.cidr} of subnet ${other.id}`,
  );
}

function readRequest(body: unknown): { subnet_id?: string; port_id?: string } {
  const ids = pick(check.anyDictionary(body ?? {}, "interface"), "subnet_id", "port_id");
  if (Object.keys(ids).length === 0)
    throw badResourceRequest("router", "Either subnet_id or port_id must be specified");
  return check.dictionary({ subnet_id: check.uuid, port_id: check.uuid })(ids, "interface");
}

export function addInterface(context: Context, router: Router, body: unknown): object {
  const { neutron, caller } = context;
  const { subnet_id, port_id = "" } = readRequest(body);
  if (subnet_id && port_id) throw badResourceRequest("router", "Cannot specify both subnet-id and port-id");
  const port = subnet_id
    ? attachSubnet(context, router, neutron.subnets.find(subnet_id, caller))
    : attachPort(neutron, router, neutron.ports.find(port_id, caller));
  neutron.routers.revise(router);
  return reply(router, port, subnet_id ? [subnet_id] : port.fixed_ips.map((ip) => ip.subnet_id));
}

function attachSubnet({ neutron, caller }: Context, router: Router, subnet: Subnet): Port {
  if (!owns(caller, subnet.project_id)) {
    throw badResourceRequest(
      "router",
      `Cannot add interface to router because subnet ${subnet.id} is not owned by project making the request`,
    );
  }
  if (!subnet.gateway_ip) throw badResourceRequest("router", "Subnet for router interface must have a gateway IP");
  if (subnet.ipv6_address_mode && !subnet.ipv6_ra_mode) {
    throw badResourceRequest(
      "router",
      `IPv6 subnet ${subnet.id} configured to receive RAs from an external router cannot be added to Neutron Router`,
    );
  }
  checkNoOverlap(subnet, connectedSubnets(neutron, router));
  for (const guard of neutron.routerGuards.addInterface) guard(router, subnet.network_id);
  const gateway = { subnet_id: subnet.id, ip_address: subnet.gateway_ip };
  // A network's IPv6 subnets share one port of the router.
  const shared = interfacesOf(neutron, router).find(
    (port) => port.network_id === subnet.network_id && port.fixed_ips.some((ip) => ip.ip_address.includes(":")),
  );
  if (shared && subnet.ip_version === 6) {
    setAddresses(neutron, shared, chooseAddresses(neutron, shared, [...shared.fixed_ips, gateway]));
    return shared;
  }
  return addPort(neutron, neutron.networks.referenced(subnet.network_id), standardFields(router.project_id), {
    device_id: router.id,
    device_owner: DEVICE_OWNER.routerInterface,
    fixed_ips: [gateway],
  });
}

function attachPort(neutron: Neutron, router: Router, port: Port): Port {
  if (port.device_id) {
    throw conflict(
      `Unable to complete operation on port ${port.id} for network ${port.network_id}. ` +
        `Port already has an attached device ${port.device_id}.`,
      "PortInUse",
    );
  }
  const subnets = subnetsOf(neutron, [port]);
  if (subnets.length === 0) throw badResourceRequest("router", "Router port must have at least one fixed IP");
  if (subnets.filter((subnet) => subnet.ip_version === 4).length > 1) {
    throw badResourceRequest("router", "Cannot have multiple IPv4 subnets on router port");
  }
  for (const subnet of subnets) checkNoOverlap(subnet, connectedSubnets(neutron, router));
  for (const guard of neutron.routerGuards.addInterface) guard(router, port.network_id);
  return neutron.ports.revise(port, { device_id: router.id, device_owner: DEVICE_OWNER.routerInterface });
}

/** The port is deleted, even one that the user made, unless it still serves another subnet. */
export function removeInterface({ neutron, caller }: Context, router: Router, body: unknown): object {
  const { subnet_id, port_id } = readRequest(body);
  const isOnSubnet = (port: Port): boolean => port.fixed_ips.some((ip) => ip.subnet_id === subnet_id);
  const port = interfacesOf(neutron, router).find((other) => (port_id ? other.id === port_id : isOnSubnet(other)));
  if (!port) {
    if (port_id)
      throw notFound(`Router ${router.id} does not have an interface with id ${port_id}`, "RouterInterfaceNotFound");
    const subnet = neutron.subnets.find(subnet_id ?? "", caller);
    throw notFound(`Router ${router.id} has no interface on subnet ${subnet.id}`, "RouterInterfaceNotFoundForSubnet");
  }
  if (subnet_id && !isOnSubnet(port)) {
    throw conflict(
      `Subnet on port ${port.id} does not match the requested subnet ${subnet_id}.`,
      "SubnetMismatchForPort",
    );
  }

  const leaving = subnetsOf(neutron, [port]).filter((subnet) => port_id || subnet.id === subnet_id);
  for (const subnet of leaving) checkNotNeeded(neutron, router, subnet);
  const staying = port.fixed_ips.filter((ip) => !leaving.some((subnet) => subnet.id === ip.subnet_id));
  if (staying.length > 0) setAddresses(neutron, port, staying);
  else removePort(neutron, port);
  neutron.routers.revise(router);
  return reply(
    router,
    port,
    leaving.map((subnet) => subnet.id),
  );
}

function checkNotNeeded(neutron: Neutron, router: Router, subnet: Subnet): void {
  for (const guard of neutron.routerGuards.removeInterface) guard(router, subnet);
  const isInside = (address: string | null): boolean =>
    address !== null && contains(parseCidr(subnet.cidr), parseAddress(address));
  const refusal = `Router interface for subnet ${subnet.id} on router ${router.id} cannot be deleted, as it is required by one or more`;
  const served = neutron.floatingIps
    .where("router_id", router.id)
    .flatMap(({ id, fixed_ip_address }) => [
      fixed_ip_address,
      ...neutron.portForwardings.where("floatingip_id", id).map((forwarding) => forwarding.internal_ip_address),
    ]);
  if (served.some(isInside)) {
    throw conflict(`${refusal} floating IPs.`, "RouterInterfaceInUseByFloatingIP");
  }
  if (router.routes.some((route) => isInside(route.nexthop)))
    throw conflict(`${refusal} routes.`, "RouterInterfaceInUseByRoute");
}

function reply(router: Router, port: Port, subnet_ids: readonly string[]): object {
  const { network_id } = port;
  return {
    id: router.id,
    tenant_id: port.project_id,
    port_id: port.id,
    network_id,
    subnet_id: subnet_ids[0],
    subnet_ids,
  };
}
