import { bool, string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { securityGroups } from "../api.ts";
import { all_tags, description, name, neutronDataSource, tags, tenant_id } from "./search.ts";

export const securityGroupData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_secgroup_v2",
  description: "Finds one security group.",
  kind: securityGroups,
  schema: {
    secgroup_id: filter(string("The id.")).wire("id"),
    name,
    description,
    tenant_id,
    tags,
    stateful: filter(bool("Whether replies to allowed traffic are allowed too.")),
    all_tags,
  },
});
