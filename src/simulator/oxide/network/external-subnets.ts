import { z } from "zod";
import { ADDRESS_BITS, blockAround, type Cidr, cidrsOverlap, formatCidr, parseCidr } from "../../core/ip.ts";
import { invalidRequest, noCapacity } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, identityUpdate, ipNet, nameOrId, poolSelector, prefixLength, versionOf } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Pool, SubnetPoolMember } from "../rows.ts";
import { selectPool } from "../system/links.ts";
import { requireIpVersion, requireReachable } from "./external-ips.ts";

const subnetCreate = identity.extend({
  allocator: z.discriminatedUnion("type", [
    z.object({ type: z.literal("explicit"), subnet: ipNet }),
    z.object({ type: z.literal("auto"), prefix_length: prefixLength, pool_selector: poolSelector }),
  ]),
});
const subnetAttach = z.object({ instance: nameOrId });

interface Allocation {
  member: SubnetPoolMember;
  block: Cidr;
}

function allows(member: SubnetPoolMember, length: number): boolean {
  return member.min_prefix_length <= length && length <= member.max_prefix_length;
}

function takenFrom(rack: Rack, member: SubnetPoolMember): Cidr[] {
  return rack.externalSubnets.where("subnet_pool_member_id", member.id).map(({ subnet }) => parseCidr(subnet));
}

function allocateExactly(rack: Rack, subnet: string): Allocation {
  const block = parseCidr(subnet);
  const member = rack.subnetPoolMembers.all().find((each) => cidrsOverlap(parseCidr(each.subnet), block));
  const isLinked = member && rack.subnetPools.byId(member.subnet_pool_id).internal.links.has(rack.silo.id);
  if (!isLinked || !allows(member, block.prefixLength)) {
    throw invalidRequest("The requested IP subnet is not contained in any subnet pool available in the current silo");
  }
  if (takenFrom(rack, member).some((other) => cidrsOverlap(other, block))) {
    throw invalidRequest("The requested IP subnet overlaps with an existing external subnet");
  }
  return { member, block };
}

function allocateLowest(rack: Rack, pool: Pool, length: number): Allocation {
  const bits = ADDRESS_BITS[pool.ip_version === "v4" ? 4 : 6];
  if (length > bits) throw invalidRequest(`Cannot create a subnet with a prefix longer than ${bits} bits`);
  for (const member of rack.subnetPoolMembers.where("subnet_pool_id", pool.id)) {
    if (!allows(member, length)) continue;
    const { version, first, last } = parseCidr(member.subnet);
    const taken = takenFrom(rack, member);
    for (let value = first; value <= last; ) {
      const block = blockAround({ version, value }, length);
      const clash = taken.find((other) => cidrsOverlap(other, block));
      if (!clash) return { member, block };
      value = blockAround({ version, value: clash.last }, length).last + 1n;
    }
  }
  throw noCapacity("All subnets of the requested size are in use");
}

export function serveExternalSubnets(api: Router, rack: Rack): void {
  const { externalSubnets: subnets, instances, projects } = rack;

  subnets.serveReads(api, "external-subnets");
  api.post("external-subnets", 201, (call) => {
    const project_id = projects.selected(call).id;
    const { allocator, ...fields } = call.body(subnetCreate);
    const { member, block } =
      allocator.type === "explicit"
        ? allocateExactly(rack, allocator.subnet)
        : allocateLowest(rack, selectPool(rack, rack.subnetPools, allocator.pool_selector), allocator.prefix_length);
    return subnets.create({
      ...fields,
      project_id,
      subnet: formatCidr(block),
      subnet_pool_id: member.subnet_pool_id,
      subnet_pool_member_id: member.id,
      instance_id: null,
    });
  });
  api.put("external-subnets/:id", (call) => subnets.modify(subnets.at(call), call.body(identityUpdate)));
  api.delete("external-subnets/:id", (call) => {
    const subnet = subnets.at(call);
    if (subnet.instance_id) throw invalidRequest("External subnet cannot be deleted while attached to an instance");
    subnets.delete(subnet);
  });

  api.post("external-subnets/:id/attach", 202, (call) => {
    const subnet = subnets.at(call);
    const instance = instances.find(call.body(subnetAttach).instance, subnet.project_id);
    if (instance.project_id !== subnet.project_id) {
      throw invalidRequest("External subnet must be in the same project as the instance");
    }
    if (subnet.instance_id === instance.id) return subnet;
    if (subnet.instance_id) throw invalidRequest("External subnet is already attached to another instance");
    requireReachable(instance);
    requireIpVersion(rack, instance, versionOf(subnet.subnet));
    return subnets.modify(subnet, {}, { instance_id: instance.id });
  });
  api.post("external-subnets/:id/detach", 202, (call) => {
    const subnet = subnets.at(call);
    if (!subnet.instance_id) throw invalidRequest("External subnet is not attached to an instance");
    requireReachable(instances.byId(subnet.instance_id));
    return subnets.modify(subnet, {}, { instance_id: null });
  });
  api.get("instances/:id/external-subnets", (call) => ({
    items: subnets.where("instance_id", instances.at(call).id),
    next_page: null,
  }));
}
