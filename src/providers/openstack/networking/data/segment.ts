import { int, string } from "../../../../sdk/index.ts";
import type { OpenStackDataSource } from "../../declare.ts";
import { filter } from "../../search.ts";
import { networkSegments } from "../api.ts";
import { history } from "../fields.ts";
import { timesOf } from "../segment.ts";
import { description, name, neutronDataSource } from "./search.ts";

export const segmentData: OpenStackDataSource = neutronDataSource({
  type: "openstack_networking_segment_v2",
  description: "Finds one segment of a network. Needs an administrator.",
  kind: networkSegments,
  schema: {
    segment_id: filter(string("The id.")).wire("id"),
    name,
    description,
    network_id: filter(string("The network.")),
    network_type: filter(string("Such as `vlan`.")),
    physical_network: filter(string("The physical network's label.")),
    // Neutron may refuse this filter.
    segmentation_id: filter(int("The VLAN or tunnel id.")).local(),
    ...history,
    revision_number: filter(history.revision_number),
  },
  matches: (segment, { segmentation_id }) => !segmentation_id || segment.segmentation_id === segmentation_id,
  decode: (segment) => ({ ...timesOf(segment), segmentation_id: segment.segmentation_id }),
});
