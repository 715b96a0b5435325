import { bool, int } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { addressScopes } from "../api.ts";
import { name, neutronDataSource, project_id } from "./search.ts";

export const addressScopeData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_addressscope_v2",
  description: "Finds one address scope.",
  kind: addressScopes,
  schema: {
    name,
    project_id,
    ip_version: filter(int("The address family.")).oneOf(4, 6),
    shared: filter(bool("Whether it is shared with this project.")),
  },
});
