import { int, string, toWire } from "../../../sdk/index.ts";
import { atLeast, isNotEmpty } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { hasValues } from "../search.ts";
import { type NetworkSegment, networkSegments } from "./api.ts";
import { description, history, name, revised } from "./fields.ts";
import { createObject, neutronResource } from "./neutron.ts";

const schema = {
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
};

export const segment: OpenStackResource = neutronResource({
  type: "openstack_networking_segment_v2",
  description:
    "One more layer 2 segment of a network, as a routed provider network has for each rack. Needs an administrator.",
  kind: networkSegments,
  schema,
  derived: revised,
  decode: timesOf,

  async create(cloud, creation) {
    const { network_id, network_type, physical_network, segmentation_id } = creation.values;
    const body = toWire(schema, creation.values);
    await createObject(cloud, networkSegments, creation, body).catch(async (error: unknown) => {
      // Without an id, only a flat segment asks for a particular one.
      if (!isRefusal(error, 409) || !(segmentation_id || network_type === "flat")) throw error;
      const key = {
        network_id,
        network_type,
        ...(physical_network && { physical_network }),
        ...(segmentation_id && { segmentation_id }),
      };
      const twin = (await cloud.list(networkSegments, { query: { network_id } })).find((it) => hasValues(it, key));
      throw twin ? collision(`Such a segment of network ${network_id}`, twin.id) : error;
    });
  },
});

/** For segments alone, inherited state and outputs have times as "2026-01-31 12:00:00 +0000 UTC". */
export function timesOf({ created_at, updated_at }: NetworkSegment): Pick<NetworkSegment, "created_at" | "updated_at"> {
  const respell = (time: string | undefined): string | undefined =>
    time?.replace(/^([\d-]+)T([\d:]+)Z?$/, "$1 $2 +0000 UTC");
  return { created_at: respell(created_at), updated_at: respell(updated_at) };
}
