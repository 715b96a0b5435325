import { fromWire, int, map, string, toWire } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { decodeAttachments, volumes } from "../api.ts";
import { attachment } from "../volume/schema.ts";

const schema = {
  id,
  name: filter(string("The name.")),
  status: filter(string("The status, such as `available`.")),
  metadata: filter(map(string(), "Keys and values that it must have. It reads as all of them.")),
  volume_type: filter(string("The name of its type.")),
  bootable: filter(string('`"true"` or `"false"`.')),
  host: filter(string("The back end, for administrators.")).wire("os-vol-host-attr:host"),
  size: int("The size in GiB.").computed(),
  source_volume_id: string("The volume that it was cloned from.").computed().wire("source_volid"),
  attachment,
};

export const volumeData: OpenStackDataSource = openstackDataSource({
  type: "openstack_blockstorage_volume_v3",
  description: "Finds one volume.",
  schema,
  async read(cloud, { config }) {
    const plain = toWire(schema, { ...config, metadata: null });
    const found = (await cloud.list(volumes, { query: { name: config.name, status: config.status } })).filter(
      (volume) => hasValues(volume, plain) && hasValues(volume.metadata ?? {}, config.metadata ?? {}),
    );
    const volume = onlyMatch(found, volumes.noun, criteriaOf(config));
    return { ...fromWire(schema, volume), attachment: decodeAttachments(volume) };
  },
});
