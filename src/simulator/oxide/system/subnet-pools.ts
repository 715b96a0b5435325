import { z } from "zod";
import { ADDRESS_BITS, parseCidr } from "../../core/ip.ts";
import { now } from "../api/collection.ts";
import { invalidRequest } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, identityUpdate, ipNet, ipVersion, prefixLength, versionOf } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Pool, SubnetPoolMember } from "../rows.ts";
import { addressKey, isPooled } from "./ip-pools.ts";
import { serveLinks } from "./links.ts";

const poolCreate = identity.extend({ ip_version: ipVersion });
const memberRemove = z.object({ subnet: ipNet });
const memberAdd = memberRemove.extend({
  min_prefix_length: prefixLength.nullish(),
  max_prefix_length: prefixLength.nullish(),
});

function addMember(rack: Rack, pool: Pool, request: z.infer<typeof memberAdd>): SubnetPoolMember {
  const { subnet } = request;
  const block = parseCidr(subnet);
  const bits = ADDRESS_BITS[block.version];
  const min = request.min_prefix_length ?? block.prefixLength;
  const max = request.max_prefix_length ?? bits;
  if (versionOf(subnet) !== pool.ip_version) {
    throw invalidRequest(`Cannot add IP${versionOf(subnet)} members to IP${pool.ip_version} Subnet Pool`);
  }
  if (min < block.prefixLength || min > max || max > bits) {
    throw invalidRequest(`The prefix lengths must satisfy ${block.prefixLength} <= minimum <= maximum <= ${bits}`);
  }
  if (isPooled(rack, block)) {
    throw invalidRequest(`The IP subnet ${subnet} overlaps with an existing subnet pool member or IP pool range`);
  }
  return rack.subnetPoolMembers.add({
    id: rack.newId(),
    subnet_pool_id: pool.id,
    subnet,
    min_prefix_length: min,
    max_prefix_length: max,
    time_created: now(),
  });
}

export function serveSubnetPools(api: Router, rack: Rack): void {
  const { subnetPools: pools, subnetPoolMembers: members, externalSubnets } = rack;
  const membersOf = (pool: Pool) => members.where("subnet_pool_id", pool.id);

  pools.serveReads(api, "system/subnet-pools");
  api.post("system/subnet-pools", 201, (call) =>
    pools.create({ ...call.body(poolCreate), internal: { links: new Map() } }),
  );
  api.put("system/subnet-pools/:id", (call) => pools.modify(pools.at(call), call.body(identityUpdate)));
  api.delete("system/subnet-pools/:id", (call) => {
    const pool = pools.at(call);
    if (membersOf(pool).length > 0) throw invalidRequest("Cannot delete subnet pool while it contains members");
    pools.delete(pool);
  });

  api.get("system/subnet-pools/:id/members", (call) =>
    call.pageBy(membersOf(pools.at(call)), ({ subnet }) => addressKey(parseCidr(subnet).first)),
  );
  api.post("system/subnet-pools/:id/members/add", 201, (call) => addMember(rack, pools.at(call), call.body(memberAdd)));
  api.post("system/subnet-pools/:id/members/remove", 204, (call) => {
    const { subnet } = call.body(memberRemove);
    const member = membersOf(pools.at(call)).find((each) => each.subnet === subnet);
    if (!member) throw invalidRequest(`A provided subnet pool member with subnet ${subnet} does not exist`);
    if (externalSubnets.count("subnet_pool_member_id", member.id) > 0) {
      throw invalidRequest("Cannot delete subnet pool member while it contains external subnets");
    }
    members.delete(member);
  });

  serveLinks(api, rack, {
    pools,
    poolField: "subnet_pool_id",
    familyOf: (pool) => `IP${pool.ip_version}`,
    siloView: (pool) => pool,
    secondDefault: () => invalidRequest("Silo already has a default subnet pool for this IP version"),
    checkUnlink(pool) {
      if (externalSubnets.count("subnet_pool_id", pool.id) > 0) {
        throw invalidRequest("Cannot unlink a subnet pool while the silo has external subnets from it");
      }
    },
  });
}
