import { bool, fromWire, int, map, string, toWire } from "../../../../sdk/index.ts";
import type { Query } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { shares } from "../api.ts";
import { export_locations, exportLocationsOf } from "../share/export-locations.ts";

const schema = {
  id,
  name: filter(string("The name.")),
  description: filter(string("The description.")),
  status: filter(string("The status, such as `available`.")),
  snapshot_id: filter(string("The snapshot that it was filled from.")),
  share_network_id: filter(string("The share network.")),
  is_public: filter(bool("Whether every project can see it. With true, other projects' shares are searched too.")),
  metadata: filter(map(string(), "Keys and values that it must have. It reads as all of them.")),
  export_location_path: string("A path at which it is exported.").optional().local(),
  project_id: string("The project that owns it.").computed(),
  availability_zone: string("The zone.").computed(),
  share_proto: string("The protocol.").computed(),
  size: int("The size in GiB.").computed(),
  export_locations,
};

export const shareData: OpenStackDataSource = openstackDataSource({
  type: "openstack_sharedfilesystem_share_v2",
  description: "Finds one share.",
  schema,
  async read(cloud, { config }) {
    const plain = toWire(schema, { ...config, metadata: null }) as Query;
    const export_location_path = config.export_location_path || null;
    const listed = await cloud.list(shares, {
      query: { ...plain, export_location_path },
      needs: export_location_path ? [{ microversion: "2.35", feature: "export_location_path" }] : [],
    });
    const found = listed.filter(
      (share) => hasValues(share, plain) && hasValues(share.metadata ?? {}, config.metadata ?? {}),
    );
    const share = onlyMatch(found, shares.noun, criteriaOf(config));
    return { ...fromWire(schema, share), export_locations: await exportLocationsOf(cloud, share.id) };
  },
});
