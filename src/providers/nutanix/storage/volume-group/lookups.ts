import { computedOnly, list, object, type Schema, string, type Values } from "../../../../sdk/index.ts";
import type { Kind } from "../../client/index.ts";
import { LISTING, type NutanixDataSource, nutanixDataSource, v4DataSource } from "../../declare.ts";
import { v4 } from "../../wire.ts";
import { identity } from "../fields.ts";
import { disksOf, volumeGroups } from "./api.ts";
import { diskFields, groupFields } from "./schema.ts";

const group = { ...groupFields, ...identity };
const disk = { ...diskFields, ...identity, storage_container_id: string("The container that holds the disk.") };
const inGroup = { volume_group_ext_id: string("The volume group's id.").required() };

export const volumeLookups: readonly NutanixDataSource[] = [
  v4DataSource({
    type: "nutanix_volume_group_v2",
    description: "Reads one volume group.",
    kind: volumeGroups,
    schema: group,
  }),
  volumesList({
    type: "nutanix_volume_groups_v2",
    description: "Lists volume groups.",
    attribute: "volumes",
    fields: group,
    arguments: { expand: LISTING.expand },
    kind: () => volumeGroups,
  }),
  nutanixDataSource<Schema>({
    type: "nutanix_volume_group_disk_v2",
    description: "Reads one disk of a volume group.",
    schema: { ...computedOnly(disk), ...inGroup, ext_id: string("The disk's id.").required() },
    async read(prism, { config }) {
      const id = String(config.ext_id);
      return {
        ...v4.decode(disk, await prism.v4.get(disksOf(String(config.volume_group_ext_id)), id)),
        id,
        ext_id: id,
      };
    },
  }),
  volumesList({
    type: "nutanix_volume_group_disks_v2",
    description: "Lists the disks of a volume group.",
    attribute: "disks",
    fields: disk,
    arguments: inGroup,
    kind: (config) => disksOf(String(config.volume_group_ext_id)),
  }),
];

interface VolumesList {
  readonly type: string;
  readonly description: string;
  readonly attribute: string;
  /** The fields of one object, and the arguments besides those that every list has. */
  readonly fields: Schema;
  readonly arguments: Schema;
  kind(config: Values<Schema>): Kind<object>;
}

/** These lists differ from the others: they spell `orderby` as one word, and may lie below a group. */
function volumesList({ type, description, attribute, fields, kind, ...own }: VolumesList): NutanixDataSource {
  const { filter, order_by, select, page, limit } = LISTING;
  return nutanixDataSource<Schema>({
    type,
    description,
    schema: {
      ...own.arguments,
      ...{ filter, orderby: order_by, select, page, limit },
      [attribute]: list(object(computedOnly(fields)), "Those that match.").computed(),
    },
    async read(prism, { config }) {
      const found = await prism.v4.list(kind(config), { ...config, order_by: config.orderby as string | null });
      return { id: type, [attribute]: found.map((each) => v4.decode(fields, each)) };
    },
  });
}
