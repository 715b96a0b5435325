import { list, string } from "../../../../sdk/index.ts";
import type { Kind } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { digestOf } from "../../search.ts";
import { presentNames, service } from "../api.ts";

const zones: Kind<{ readonly name: string }> = {
  service,
  noun: "availability zone",
  path: ["availability-zones"],
  plural: "availability_zones",
};

export const shareZones: OpenStackDataSource = openstackDataSource({
  type: "openstack_sharedfilesystem_availability_zones_v2",
  description: "The availability zones for shares.",
  schema: {
    id: string("A digest of `names`.").computed(),
    names: list(string(), "The zones' names, sorted.").computed(),
  },
  async read(cloud) {
    const found = await cloud.list(zones, { needs: [presentNames("listing zones")] });
    const names = found.map(({ name }) => name).sort();
    return { id: digestOf(names), names };
  },
});
