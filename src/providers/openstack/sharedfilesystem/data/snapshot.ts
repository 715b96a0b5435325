import { fromWire, int, string, toWire } from "../../../../sdk/index.ts";
import type { Query } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { snapshots } from "../api.ts";

const schema = {
  id,
  name: filter(string("The name.")),
  description: filter(string("The description.")),
  status: filter(string("The status, such as `available`.")),
  share_id: filter(string("The share that it was taken of.")),
  project_id: string("The project that owns it.").computed(),
  size: int("Its size in GiB.").computed(),
  share_size: int("The share's size in GiB when it was taken.").computed(),
  share_proto: string("The share's protocol.").computed(),
};

export const snapshotData: OpenStackDataSource = openstackDataSource({
  type: "openstack_sharedfilesystem_snapshot_v2",
  description: "Finds one snapshot of a share.",
  schema,
  async read(cloud, { config }) {
    const query = toWire(schema, config) as Query;
    const found = (await cloud.list(snapshots, { query })).filter((snapshot) => hasValues(snapshot, query));
    return fromWire(schema, onlyMatch(found, snapshots.noun, criteriaOf(config)));
  },
});
