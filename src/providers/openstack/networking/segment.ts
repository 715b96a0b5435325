import { int, string } from "../../../sdk/index.ts";
import { atLeast, isNotEmpty } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { type NetworkSegment, networkSegments } from "./api.ts";
import { description, history, name, revised } from "./fields.ts";
import { neutronResource } from "./neutron.ts";

export const segment: OpenStackResource = neutronResource({
  type: "openstack_networking_segment_v2",
  description:
    "One more layer 2 segment of a network, as a routed provider network has for each rack. Needs an administrator.",
  kind: networkSegments,
  schema: {
    network_id: string("The network.").required().replaces(),
    name,
    description,
    network_type: string("Such as `flat`, `vlan`, `vxlan` or `geneve`.").required().replaces().check(isNotEmpty),
    physical_network: string("The physical network's label.").optional().computed().replaces(),
    segmentation_id: int("The VLAN or tunnel id. Neutron chooses one unless it is set.")
      .optional()
      .computed()
      .replaces()
      .check(atLeast(0)),
    ...history,
  },
  derived: revised,
  decode: timesOf,
});

/** For segments alone, inherited state and outputs have times as "2026-01-31 12:00:00 +0000 UTC". */
export function timesOf({ created_at, updated_at }: NetworkSegment): Pick<NetworkSegment, "created_at" | "updated_at"> {
  const respell = (time: string | undefined): string | undefined =>
    time?.replace(/^([\d-]+)T([\d:]+)Z?$/, "$1 $2 +0000 UTC");
  return { created_at: respell(created_at), updated_at: respell(updated_at) };
}
