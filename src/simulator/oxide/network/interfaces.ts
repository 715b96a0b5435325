import { z } from "zod";
import { contains, formatAddress, parseAddress, parseCidr } from "../../core/ip.ts";
import { invalidRequest, noCapacity } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import {
  type Identity,
  type IpVersion,
  identity,
  identityUpdate,
  ip,
  ipNet,
  name,
  ofVersion,
  versionOf,
} from "../api/shapes.ts";
import { requireStopped } from "../compute/power.ts";
import type { Rack } from "../rack.ts";
import type { Instance, IpStack, NetworkInterface, PrivateIp, Subnet } from "../rows.ts";

const MAX_INTERFACES = 8;
/** The network's address, the gateway's and three more. */
const RESERVED_ADDRESSES = 5n;
const MUST_BE_STOPPED = "Instance must be stopped or failed to modify its network interfaces";

type ByVersion<Value> = Partial<Record<IpVersion, Value>>;

interface IpRequest {
  ip: { type: "auto" } | { type: "explicit"; value: string };
  transit_ips: string[];
}

export interface InterfaceCreate extends Identity {
  vpc_name: string;
  subnet_name: string;
  ip_config: ByVersion<IpRequest>;
}

function ipRequest(version: IpVersion): z.ZodType<IpRequest> {
  return z.object({
    ip: z.discriminatedUnion("type", [
      z.object({ type: z.literal("auto") }),
      z.object({ type: z.literal("explicit"), value: ofVersion(version, ip) }),
    ]),
    transit_ips: z.array(ofVersion(version, ipNet)).default([]),
  });
}

const AUTO: IpRequest = { ip: { type: "auto" }, transit_ips: [] };

export const interfaceCreate: z.ZodType<InterfaceCreate> = identity.extend({
  vpc_name: name,
  subnet_name: name,
  ip_config: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("v4"), value: ipRequest("v4") }),
      z.object({ type: z.literal("v6"), value: ipRequest("v6") }),
      z.object({ type: z.literal("dual_stack"), value: z.object({ v4: ipRequest("v4"), v6: ipRequest("v6") }) }),
    ])
    .default({ type: "dual_stack", value: { v4: AUTO, v6: AUTO } })
    .transform(byVersion<IpRequest>),
});

/** Leaving `transit_ips` out clears them. */
const interfaceUpdate = z
  .object({ primary: z.boolean().default(false), transit_ips: z.array(ipNet).default([]) })
  .and(identityUpdate);

function byVersion<Value>(
  stack: { type: IpVersion; value: Value } | { type: "dual_stack"; value: Record<IpVersion, Value> },
): ByVersion<Value> {
  return stack.type === "dual_stack" ? stack.value : { [stack.type]: stack.value };
}

function stackOf({ v4, v6 }: ByVersion<PrivateIp>): IpStack {
  if (v4 && v6) return { type: "dual_stack", value: { v4, v6 } };
  if (v4) return { type: "v4", value: v4 };
  if (v6) return { type: "v6", value: v6 };
  throw invalidRequest("a network interface needs an address");
}

/** The addresses of the primary interface, through which all external traffic passes. */
export function primaryIps(rack: Rack, instance: Instance): ByVersion<PrivateIp> {
  const primary = rack.interfaces.in(instance.id).find((nic) => nic.primary);
  return primary ? byVersion<PrivateIp>(primary.ip_stack) : {};
}

function assign(rack: Rack, subnet: Subnet, version: IpVersion, { ip, transit_ips }: IpRequest): PrivateIp {
  const block = parseCidr(subnet[`ip${version}_block`]);
  const neighbours = rack.interfaces.where("subnet_id", subnet.id);
  const taken = new Set(neighbours.map((nic) => byVersion<PrivateIp>(nic.ip_stack)[version]?.ip));
  const first = block.first + RESERVED_ADDRESSES;
  const last = version === "v4" ? block.last - 1n : block.last;
  if (ip.type === "explicit") {
    const address = parseAddress(ip.value);
    if (!contains({ ...block, first, last }, address)) {
      throw invalidRequest(
        `Address '${ip.value}' not in subnet '${subnet[`ip${version}_block`]}' or is reserved for rack services`,
      );
    }
    if (taken.has(ip.value)) throw invalidRequest(`The IP address '${ip.value}' is not available`);
    return { ip: ip.value, transit_ips };
  }
  for (let value = first; value <= last; value++) {
    const candidate = formatAddress(block.version, value);
    if (!taken.has(candidate)) return { ip: candidate, transit_ips };
  }
  throw noCapacity(`No available IP addresses for interface in subnet "${subnet.name}"`);
}

/** An instance's first interface is its primary. */
export function createInterface(rack: Rack, instance: Instance, request: InterfaceCreate): NetworkInterface {
  const vpc = rack.vpcs.find(request.vpc_name, instance.project_id);
  const subnet = rack.subnets.find(request.subnet_name, vpc.id);
  const others = rack.interfaces.in(instance.id);
  requireStopped(instance, "Instance must be stopped to attach a new network interface");
  if (others.length === MAX_INTERFACES) {
    throw invalidRequest(`Instances may not have more than ${MAX_INTERFACES} network interfaces`);
  }
  if (others.some(({ vpc_id }) => vpc_id !== vpc.id)) throw invalidRequest("Networking may not span multiple VPCs");
  if (others.some(({ subnet_id }) => subnet_id === subnet.id)) {
    throw invalidRequest("Each interface must be in a distinct VPC Subnet");
  }
  const { v4, v6 } = request.ip_config;
  return rack.interfaces.create({
    name: request.name,
    description: request.description,
    instance_id: instance.id,
    vpc_id: vpc.id,
    subnet_id: subnet.id,
    mac: `A84025F${rack.randomHex(5).toUpperCase()}`.replace(/..(?!$)/g, "$&:"),
    primary: others.length === 0,
    ip_stack: stackOf({ v4: v4 && assign(rack, subnet, "v4", v4), v6: v6 && assign(rack, subnet, "v6", v6) }),
  });
}

function withTransitIps(stack: IpStack, networks: string[]): IpStack {
  const ips = byVersion<PrivateIp>(stack);
  const stray = networks.find((network) => !ips[versionOf(network)]);
  if (stray) throw invalidRequest(`Cannot add transit IP ${stray}: the interface has no IP${versionOf(stray)} stack`);
  const updated = (version: IpVersion) => {
    const held = ips[version];
    return held && { ip: held.ip, transit_ips: networks.filter((network) => versionOf(network) === version) };
  };
  return stackOf({ v4: updated("v4"), v6: updated("v6") });
}

function requireFitToBePrimary(rack: Rack, nic: NetworkInterface): void {
  const own = rack.instanceIps.where("instance_id", nic.instance_id).map(({ shown }) => shown);
  const versions = [...own, ...rack.floatingIps.where("instance_id", nic.instance_id)].map(({ ip }) => versionOf(ip));
  const missing = versions.find((version) => !byVersion<PrivateIp>(nic.ip_stack)[version]);
  if (!missing) return;
  throw invalidRequest(
    `Interface cannot be made the primary for this instance, since it does not have a private IP${missing} address`,
  );
}

export function serveInterfaces(api: Router, rack: Rack): void {
  const { interfaces, instances, subnets } = rack;

  interfaces.serveReads(api, "network-interfaces");
  api.get("vpc-subnets/:id/network-interfaces", (call) =>
    call.page(interfaces.where("subnet_id", subnets.at(call).id)),
  );
  api.post("network-interfaces", 201, (call) =>
    createInterface(rack, instances.selected(call), call.body(interfaceCreate)),
  );
  api.put("network-interfaces/:id", (call) => {
    const nic = interfaces.at(call);
    const request = call.body(interfaceUpdate);
    requireStopped(instances.byId(nic.instance_id), MUST_BE_STOPPED);
    if (request.primary && !nic.primary) requireFitToBePrimary(rack, nic);
    interfaces.modify(nic, request, { ip_stack: withTransitIps(nic.ip_stack, request.transit_ips) });
    // False changes nothing: only another interface's promotion demotes the primary.
    if (request.primary) for (const other of interfaces.in(nic.instance_id)) other.primary = other === nic;
    return nic;
  });
  api.delete("network-interfaces/:id", (call) => {
    const nic = interfaces.at(call);
    requireStopped(instances.byId(nic.instance_id), MUST_BE_STOPPED);
    if (nic.primary && interfaces.in(nic.instance_id).length > 1) {
      throw invalidRequest("The primary interface may not be deleted while secondary interfaces are still attached");
    }
    interfaces.delete(nic);
  });
}
