import { bool, fromWire, int, map, string, toWire } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { snapshots } from "../api.ts";

const schema = {
  id,
  name: filter(string("The name.")),
  status: filter(string("The status, such as `available`.")),
  volume_id: filter(string("The volume that it was taken of.")),
  most_recent: bool("Whether to take the newest of several.").optional().local(),
  description: string("The description.").computed(),
  size: int("The size in GiB.").computed(),
  metadata: map(string(), "Its metadata.").computed(),
};

export const snapshotData: OpenStackDataSource = openstackDataSource({
  type: "openstack_blockstorage_snapshot_v3",
  description: "Finds one snapshot of a volume.",
  schema,
  async read(cloud, { config }) {
    const query = toWire(schema, config) as Record<string, string>;
    const found = (await cloud.list(snapshots, { query })).filter((snapshot) => hasValues(snapshot, query));
    const newest = found.toSorted((a, b) => (b.created_at ?? "").localeCompare(a.created_at ?? "")).slice(0, 1);
    return fromWire(schema, onlyMatch(config.most_recent ? newest : found, snapshots.noun, criteriaOf(config)));
  },
});
