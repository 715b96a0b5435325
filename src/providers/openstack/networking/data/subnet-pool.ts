import { bool, int, set, string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { type SubnetPool, subnetPools } from "../api.ts";
import { history } from "../fields.ts";
import { prefixLengthsOf } from "../subnet-pool.ts";
import { all_tags, description, name, neutronDataSource, project_id, tags } from "./search.ts";

const SIZES = ["default_prefixlen", "min_prefixlen", "max_prefixlen", "default_quota"] as const;

const sizesOf = (pool: SubnetPool) => ({ ...prefixLengthsOf(pool), default_quota: pool.default_quota });

export const subnetPoolData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_subnetpool_v2",
  description: "Finds one subnet pool.",
  kind: subnetPools,
  schema: {
    name,
    description,
    project_id,
    tags,
    ip_version: filter(int("The address family.")).oneOf(4, 6),
    address_scope_id: filter(string("The address scope.")),
    shared: filter(bool("Whether it is shared with this project.")),
    is_default: filter(bool("Whether it is the cloud's default pool for its family.")),
    default_prefixlen: filter(int("The prefix length of a subnet that asks for none.")).local(),
    min_prefixlen: filter(int("The prefix length of the largest subnet allowed.")).local(),
    max_prefixlen: filter(int("The prefix length of the smallest subnet allowed.")).local(),
    default_quota: filter(int("How many IPv4 addresses, or IPv6 /64s, a project may take. 0 is no limit.")).local(),
    prefixes: set(string(), "The ranges that subnets come from.").computed(),
    all_tags,
    ...history,
  },
  matches: (pool, config) => SIZES.every((size) => !config[size] || config[size] === sizesOf(pool)[size]),
  decode: sizesOf,
});
