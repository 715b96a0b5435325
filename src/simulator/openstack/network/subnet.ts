import { type Cidr, cidrsOverlap, formatCidr, isCidr, parseCidr } from "../../core/ip.ts";
import { omit } from "../../core/json.ts";
import { owns } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden } from "../api/errors.ts";
import type { Schema } from "../api/schema.ts";
import { str } from "../api/values.ts";
import { scopeAffinityError, scopeOfNetwork } from "./address-scope.ts";
import { type CreateInput, editable, fixed, required, type UpdateInput } from "./attributes.ts";
import * as check from "./checks.ts";
import { badResourceRequest, invalidInput } from "./errors.ts";
import { isAutoAddressed } from "./ipam.ts";
import { defineKind, type Resource } from "./kind.ts";
import { DEVICE_OWNER, type Standard, type Subnet } from "./model.ts";
import { autoAddress, takesAutoAddresses } from "./port-addresses.ts";
import { setAddresses } from "./port-store.ts";
import type { Context, Neutron } from "./state.ts";
import { checkSubnet, defaultGateway, defaultPools } from "./subnet-layout.ts";
import { allocateFromPool } from "./subnet-pool.ts";

const ipv6Mode = check.nullable(check.oneOf("slaac", "dhcpv6-stateful", "dhcpv6-stateless"));

const cidrOrNull: Schema<Cidr | null> = (value) => {
  if (value === null) return null;
  return isCidr(str(value)) ? parseCidr(str(value)) : fail(invalidInput(`${str(value)} is not in a CIDR format`));
};

const serviceType: Schema<string> = (value, name) => {
  const type = check.text(value, name);
  if (/^(network|compute|neutron|baremetal|manila):/.test(type)) return type;
  throw badRequest(
    `Subnet service type ${type} does not correspond to a valid device owner.`,
    "InvalidSubnetServiceType",
  );
};

const attributes = {
  network_id: required(check.uuid),
  ip_version: required(check.oneOf(4, 6)),
  cidr: fixed(cidrOrNull),
  subnetpool_id: fixed(check.nullable(check.uuid)),
  use_default_subnetpool: fixed(check.boolean, { extension: "default-subnetpools" }),
  prefixlen: fixed(check.count),
  name: editable(check.text),
  gateway_ip: editable(check.nullable(check.address)),
  allocation_pools: editable(
    check.list(check.dictionary({ start: check.address, end: check.address }, "start", "end")),
  ),
  enable_dhcp: editable(check.boolean),
  dns_nameservers: editable(check.uniqueList(check.address)),
  host_routes: editable(check.routes),
  ipv6_ra_mode: fixed(ipv6Mode),
  ipv6_address_mode: fixed(ipv6Mode),
  segment_id: editable(check.nullable(check.uuid), { extension: "segment", admin: "see", default: null }),
  service_types: editable(check.list(serviceType), { extension: "subnet-service-types" }),
  dns_publish_fixed_ip: editable(check.boolean, { extension: "subnet-dns-publish-fixed-ip" }),
};

type Input = CreateInput<typeof attributes>;

export const subnets: Resource = defineKind({
  singular: "subnet",
  plural: "subnets",
  attributes,
  collection: (neutron) => neutron.subnets,
  create: createSubnet,
  update,
  unrevised: "host_routes",
  remove({ neutron }, subnet) {
    const [pool] = neutron.lbaas.pools.where("subnet_id", subnet.id);
    if (pool) {
      const reason = `Subnet is used by loadbalancer pool ${pool.id}`;
      throw conflict(`Unable to complete operation on subnet ${subnet.id}: ${reason}.`, "SubnetInUse");
    }
    const users = neutron.ports
      .where("network_id", subnet.network_id)
      .filter((port) => port.fixed_ips.some((ip) => ip.subnet_id === subnet.id));
    if (users.some((port) => !isAutoAddressed(subnet) || !takesAutoAddresses(port))) {
      throw conflict(
        `Unable to complete operation on subnet ${subnet.id}: One or more ports have an IP allocation from this subnet.`,
        "SubnetInUse",
      );
    }
    for (const port of users) {
      setAddresses(
        neutron,
        port,
        port.fixed_ips.filter((ip) => ip.subnet_id !== subnet.id),
      );
    }
    neutron.networks.revise(neutron.networks.referenced(subnet.network_id));
  },
  view: ({ neutron }, subnet) => ({
    "router:external": neutron.networks.referenced(subnet.network_id)["router:external"],
  }),
});

export function createSubnet(context: Context, input: Input, standard: Standard): Subnet {
  const { neutron, caller } = context;
  const network = neutron.networks.find(input.network_id, caller);
  if (!owns(caller, network.project_id)) {
    throw forbidden(`Tenant ${caller.projectId} not allowed to create subnet on this network`);
  }
  const { cidr, subnetpool_id } = chooseBlock(context, input);
  const gateway_ip = input.gateway_ip === undefined ? defaultGateway(cidr) : input.gateway_ip;
  const subnet: Subnet = {
    ...standard,
    name: "",
    enable_dhcp: true,
    dns_nameservers: [],
    host_routes: [],
    ipv6_ra_mode: null,
    ipv6_address_mode: null,
    segment_id: null,
    service_types: [],
    dns_publish_fixed_ip: false,
    ...omit(input, "prefixlen", "use_default_subnetpool"),
    cidr: formatCidr(cidr),
    subnetpool_id,
    gateway_ip,
    allocation_pools: input.allocation_pools?.length ? input.allocation_pools : defaultPools(cidr, gateway_ip),
  };
  checkSubnet(subnet);
  checkSiblings(neutron, subnet);

  neutron.subnets.add(subnet);
  neutron.networks.revise(network);
  for (const port of isAutoAddressed(subnet) ? neutron.ports.where("network_id", network.id) : []) {
    if (takesAutoAddresses(port)) setAddresses(neutron, port, [...port.fixed_ips, autoAddress(subnet, port)]);
  }
  return subnet;
}

function chooseBlock({ neutron, caller }: Context, input: Input): { cidr: Cidr; subnetpool_id: string | null } {
  const { cidr, prefixlen, ip_version } = input;
  if (cidr && prefixlen !== undefined)
    throw badResourceRequest("subnets", "cidr and prefixlen must not be supplied together");
  if (cidr && cidr.version !== ip_version) {
    throw invalidInput(`cidr '${formatCidr(cidr)}' does not match the ip_version '${ip_version}'`);
  }
  if (!input.subnetpool_id && !input.use_default_subnetpool) {
    if (cidr) return { cidr, subnetpool_id: null };
    throw badResourceRequest("subnets", "a subnetpool must be specified in the absence of a cidr");
  }
  if (!cidr && input.allocation_pools?.length) {
    throw badResourceRequest("subnets", "allocation_pools allowed only for specific subnet requests");
  }
  const pool = input.subnetpool_id
    ? neutron.subnetPools.find(input.subnetpool_id, caller)
    : neutron.subnetPools.visibleTo(caller).find((other) => other.is_default && other.ip_version === ip_version);
  if (!pool) throw badResourceRequest("subnets", `No default subnetpool found for IPv${ip_version}`);
  if (pool.ip_version !== ip_version) {
    throw badResourceRequest(
      "subnets",
      `Cannot allocate IPv${ip_version} subnet from IPv${pool.ip_version} subnet pool`,
    );
  }
  return { cidr: allocateFromPool(neutron, pool, cidr ?? prefixlen ?? pool.default_prefixlen), subnetpool_id: pool.id };
}

function update({ neutron }: Context, subnet: Subnet, input: UpdateInput<typeof attributes>): Partial<Subnet> {
  const next = { ...subnet, ...input };
  checkSubnet(next);
  if (subnet.segment_id && next.segment_id !== subnet.segment_id) {
    throw badRequest(
      "Cannot change segment_id of a subnet that is associated with a segment.",
      "NoUpdateSubnetWhenMultipleSegmentsOnNetwork",
    );
  }
  checkSiblings(neutron, next);
  if (subnet.gateway_ip && next.gateway_ip !== subnet.gateway_ip) {
    const holder = neutron.ports.get(neutron.ipam.holderOf({ subnet_id: subnet.id, ip_address: subnet.gateway_ip }));
    if (holder?.device_owner === DEVICE_OWNER.routerInterface) {
      throw conflict(
        `Current gateway ip ${subnet.gateway_ip} already in use by port ${holder.id}. Unable to update.`,
        "GatewayIpInUse",
      );
    }
  }
  return input;
}

function checkSiblings(neutron: Neutron, subnet: Subnet): void {
  const { network_id, segment_id } = subnet;
  const siblings = neutron.subnets.where("network_id", network_id).filter((other) => other.id !== subnet.id);
  const cidr = parseCidr(subnet.cidr);
  if (siblings.some((other) => cidrsOverlap(cidr, parseCidr(other.cidr)))) {
    throw invalidInput(
      `Requested subnet with cidr: ${subnet.cidr} for network: ${network_id} overlaps with another subnet`,
    );
  }
  const scopeId = subnet.subnetpool_id && scopeOfNetwork(neutron, network_id, subnet.ip_version);
  if (scopeId && scopeId !== neutron.subnetPools.get(subnet.subnetpool_id)?.address_scope_id)
    throw scopeAffinityError();
  // Pools of one address scope may share a network.
  if (
    !scopeId &&
    siblings.some((other) => other.ip_version === subnet.ip_version && other.subnetpool_id !== subnet.subnetpool_id)
  ) {
    throw badRequest(
      "Subnets hosted on the same network must be allocated from the same subnet pool.",
      "NetworkSubnetPoolAffinityError",
    );
  }
  if (segment_id && neutron.segments.referenced(segment_id).network_id !== network_id) {
    throw badRequest(
      `The subnet's network id, '${network_id}', doesn't match the network_id of segment '${segment_id}'`,
      "NetworkIdsDontMatch",
    );
  }
  if (siblings.some((other) => !other.segment_id !== !segment_id)) {
    throw badRequest(
      `All of the subnets on network '${network_id}' must either all be associated with segments or all not ` +
        "associated with any segment.",
      "SubnetsNotAllAssociatedWithSegments",
    );
  }
}
