import { now } from "./api/collection.ts";
import { GIB } from "./api/shapes.ts";
import { createProject } from "./projects.ts";
import type { Rack } from "./rack.ts";

const IP_POOLS = [
  { name: "default", ip_version: "v4", range: { first: "198.18.16.1", last: "198.18.31.254" } },
  { name: "default-v6", ip_version: "v6", range: { first: "2001:db8:f00d::1", last: "2001:db8:f00d::ffff" } },
] as const;

export function seed(rack: Rack): void {
  const asDefault = () => ({ links: new Map([[rack.silo.id, true]]) });
  for (const { range, ...fields } of IP_POOLS) {
    const pool = rack.ipPools.create({
      ...fields,
      description: `The silo's default IP${fields.ip_version} pool`,
      pool_type: "unicast",
      assignment: "silos",
      internal: asDefault(),
    });
    rack.ipRanges.add({ id: rack.newId(), ip_pool_id: pool.id, range, time_created: now() });
  }

  const subnetPool = rack.subnetPools.create({
    name: "default",
    description: "The silo's default subnet pool",
    ip_version: "v4",
    internal: asDefault(),
  });
  rack.subnetPoolMembers.add({
    id: rack.newId(),
    subnet_pool_id: subnetPool.id,
    subnet: "198.19.0.0/16",
    min_prefix_length: 16,
    max_prefix_length: 32,
    time_created: now(),
  });

  rack.images.create({
    name: "tiny",
    description: "An image with nothing in it",
    project_id: null,
    os: "tiny",
    version: "1",
    digest: null,
    block_size: 512,
    size: GIB,
  });
  createProject(rack, { name: "demo", description: "The simulator's project" });
}
