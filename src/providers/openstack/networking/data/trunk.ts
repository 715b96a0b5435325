import { bool, int, list, object, string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { trunks } from "../api.ts";
import { all_tags, description, name, neutronDataSource, project_id, status, tags } from "./search.ts";

export const trunkData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_trunk_v2",
  description: "Finds one trunk.",
  kind: trunks,
  schema: {
    trunk_id: filter(string("The id.")).wire("id"),
    port_id: filter(string("The parent port.")),
    name,
    description,
    project_id,
    tags,
    admin_state_up: filter(bool("Whether its subports may be changed.")),
    // Neutron may refuse this filter.
    status: status.local(),
    sub_port: list(
      object({
        port_id: string("The port.").computed(),
        segmentation_type: string("Such as `vlan`.").computed(),
        segmentation_id: int("The VLAN id that the server sees.").computed(),
      }),
      "The ports whose traffic it carries under a tag.",
    )
      .computed()
      .wire("sub_ports"),
    all_tags,
  },
  matches: (trunk, config) => !config.status || trunk.status === config.status,
  decode: (trunk) => ({ status: trunk.status }),
});
