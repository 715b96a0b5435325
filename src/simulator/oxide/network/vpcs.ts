import { z } from "zod";
import { blockAround, type Cidr, cidrsOverlap, formatCidr, parseCidr } from "../../core/ip.ts";
import { invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { type Identity, identity, identityUpdate, ipNet, name, nameOrId, ofVersion } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Subnet, Vpc } from "../rows.ts";
import { defaultRules, replaceRules } from "./firewall.ts";
import { createDefaultGateway, deleteGateway } from "./gateways.ts";
import { createSystemRouter, deleteRouter, routeSubnets } from "./routers.ts";

const PRIVATE_BLOCKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"].map(parseCidr);
const UNIQUE_LOCAL = parseCidr("fc00::/7");
const MAX_IPV4_PREFIX = 26;

export interface VpcCreate extends Identity {
  dns_name: string;
  ipv6_prefix?: string | null;
}

const vpcCreate = identity.extend({ dns_name: name, ipv6_prefix: ofVersion("v6", ipNet).nullish() });
const vpcUpdate = z.object({ dns_name: name.nullish() }).and(identityUpdate);
const subnetCreate = identity.extend({
  ipv4_block: ofVersion("v4", ipNet),
  ipv6_block: ofVersion("v6", ipNet).nullish(),
  custom_router: nameOrId.nullish(),
});
/** Leaving `custom_router` out detaches the router. */
const subnetUpdate = z.object({ custom_router: nameOrId.nullish() }).and(identityUpdate);

function isWithin(outer: Cidr, inner: Cidr): boolean {
  return cidrsOverlap(outer, inner) && inner.prefixLength >= outer.prefixLength;
}

/** A VPC comes with a system router, a subnet, an internet gateway and firewall rules. */
export function createVpc(rack: Rack, projectId: string, request: VpcCreate): Vpc {
  const prefix = parseCidr(request.ipv6_prefix ?? `${`fd${rack.randomHex(10)}`.replace(/.{4}/g, "$&:")}:/48`);
  if (prefix.prefixLength !== 48 || !isWithin(UNIQUE_LOCAL, prefix)) {
    throw invalidRequest("VPC IPv6 address prefixes must be in the Unique Local Address range `fd00::/48` (RFD 4193)");
  }
  const vpc = rack.vpcs.create({
    ...request,
    project_id: projectId,
    ipv6_prefix: formatCidr(prefix),
    system_router_id: "",
    internal: { rules: [] },
  });
  vpc.system_router_id = createSystemRouter(rack, vpc).id;
  createSubnet(rack, vpc, {
    name: "default",
    description: `The default subnet for ${vpc.name}`,
    ipv4_block: "172.30.0.0/22",
    ipv6_block: formatCidr({ ...prefix, prefixLength: 64 }),
  });
  createDefaultGateway(rack, vpc);
  replaceRules(rack, vpc, defaultRules(vpc));
  return vpc;
}

function createSubnet(rack: Rack, vpc: Vpc, request: z.infer<typeof subnetCreate>): Subnet {
  const v4 = parseCidr(request.ipv4_block);
  if (!PRIVATE_BLOCKS.some((block) => isWithin(block, v4))) {
    throw invalidRequest("VPC Subnet IPv4 address ranges must be from a private range");
  }
  if (v4.prefixLength > MAX_IPV4_PREFIX) {
    throw invalidRequest(
      `VPC Subnet IPv4 address ranges must have prefix length between 8 and ${MAX_IPV4_PREFIX}, inclusive`,
    );
  }
  const prefix = parseCidr(vpc.ipv6_prefix);
  const taken = rack.subnets.in(vpc.id).flatMap((subnet) => [subnet.ipv4_block, subnet.ipv6_block].map(parseCidr));
  const isTaken = (block: Cidr) => taken.some((other) => cidrsOverlap(other, block));
  const v6 = request.ipv6_block ? parseCidr(request.ipv6_block) : randomBlock(rack, prefix, isTaken);
  if (v6.prefixLength !== 64 || !isWithin(prefix, v6)) {
    throw invalidRequest(
      `VPC Subnet IPv6 address range '${formatCidr(v6)}' is not valid for VPC with IPv6 prefix '${vpc.ipv6_prefix}'`,
    );
  }
  const clash = [v4, v6].find(isTaken);
  if (clash) throw invalidRequest(`IP address range '${formatCidr(clash)}' conflicts with an existing subnet`);
  const subnet = rack.subnets.create({
    name: request.name,
    description: request.description,
    vpc_id: vpc.id,
    ipv4_block: request.ipv4_block,
    ipv6_block: request.ipv6_block ?? formatCidr(v6),
    custom_router_id: customRouterId(rack, vpc.id, request.custom_router),
  });
  routeSubnets(rack, vpc);
  return subnet;
}

function randomBlock(rack: Rack, prefix: Cidr, isTaken: (block: Cidr) => boolean): Cidr {
  const block = blockAround({ version: 6, value: prefix.first + (BigInt(`0x${rack.randomHex(4)}`) << 64n) }, 64);
  return isTaken(block) ? randomBlock(rack, prefix, isTaken) : block;
}

function customRouterId(rack: Rack, vpcId: string, reference: string | null | undefined): string | null {
  if (!reference) return null;
  const router = rack.routers.find(reference, vpcId);
  if (router.vpc_id !== vpcId) throw invalidRequest("router and subnet must belong to the same VPC");
  if (router.kind === "system") throw invalidRequest("cannot attach a system router to a VPC subnet");
  return router.id;
}

export function serveVpcs(api: Router, rack: Rack): void {
  const { vpcs, subnets, projects } = rack;

  vpcs.serveReads(api, "vpcs");
  api.post("vpcs", 201, (call) => createVpc(rack, projects.selected(call).id, call.body(vpcCreate)));
  api.put("vpcs/:id", (call) => {
    const request = call.body(vpcUpdate);
    return vpcs.modify(vpcs.at(call), request, { dns_name: request.dns_name ?? undefined });
  });
  api.delete("vpcs/:id", (call) => {
    const vpc = vpcs.at(call);
    if (subnets.in(vpc.id).length > 0) throw invalidRequest("VPC cannot be deleted while VPC Subnets exist");
    for (const router of rack.routers.in(vpc.id)) deleteRouter(rack, router);
    for (const gateway of rack.gateways.in(vpc.id)) deleteGateway(rack, gateway);
    vpcs.delete(vpc);
  });

  subnets.serveReads(api, "vpc-subnets");
  api.post("vpc-subnets", 201, (call) => createSubnet(rack, vpcs.selected(call), call.body(subnetCreate)));
  api.put("vpc-subnets/:id", (call) => {
    const subnet = subnets.at(call);
    const request = call.body(subnetUpdate);
    subnets.modify(subnet, request, { custom_router_id: customRouterId(rack, subnet.vpc_id, request.custom_router) });
    routeSubnets(rack, vpcs.byId(subnet.vpc_id));
    return subnet;
  });
  api.delete("vpc-subnets/:id", (call) => {
    const subnet = subnets.at(call);
    if (rack.interfaces.count("subnet_id", subnet.id) > 0) {
      throw invalidRequest("VPC Subnet cannot be deleted while network interfaces in the subnet exist");
    }
    subnets.delete(subnet);
    routeSubnets(rack, vpcs.byId(subnet.vpc_id));
  });
}
