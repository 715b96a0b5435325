import { bool, fromWire, int, map, set, string, toWire, type Values } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id, idList, matchesName, name_regex, reportIds } from "../../search.ts";
import { exactName, type Image, images, propertiesOf } from "../api.ts";
import { facts } from "../image/schema.ts";

const filters = {
  name: filter(string("The name.")),
  name_regex,
  owner: filter(string("The owning project.")),
  visibility: filter(string("Who can use it.")).oneOf("private", "shared", "community", "public", "all"),
  member_status: string("For shared images, this project's answer to the offer.")
    .optional()
    .local()
    .oneOf("accepted", "pending", "rejected", "all"),
  hidden: filter(bool("Whether to search the hidden images in place of the others.")).wire("os_hidden"),
  container_format: filter(string("Such as `bare`.")),
  disk_format: filter(string("Such as `qcow2`.")),
  size_min: int("The least size in bytes.").optional().local(),
  size_max: int("The greatest size in bytes.").optional().local(),
  tag: string("A tag that it must have.").optional().local(),
  tags: filter(set(string(), "Tags that it must all have.")),
  properties: filter(map(string(), "Keys and values that it must have.")).local(),
  sort: string("Glance's order, such as `created_at:desc`.").default("name:asc").local(),
};

const schema = {
  id,
  ...filters,
  most_recent: bool("Whether to take the newest of several.").default(false).local(),
  min_disk_gb: int("The smallest disk that can boot it.").computed().wire("min_disk"),
  min_ram_mb: int("The least memory that can boot it.").computed().wire("min_ram"),
  protected: bool("Whether Glance refuses to delete it.").computed(),
  ...facts,
};

export const imageData: OpenStackDataSource = openstackDataSource({
  type: "openstack_images_image_v2",
  description: "Finds one active image.",
  schema,
  conflicts: [["name", "name_regex"]],
  async read(cloud, { config }) {
    const found = await findImages(cloud, config);
    const newest = found
      .toSorted((a, b) => Date.parse(b.created_at ?? "") - Date.parse(a.created_at ?? ""))
      .slice(0, 1);
    const image = onlyMatch(config.most_recent ? newest : found, "active image", criteriaOf({ ...config, sort: null }));
    return { ...fromWire(schema, image), properties: propertiesOf(image) };
  },
});

export const imageIds: OpenStackDataSource = openstackDataSource({
  type: "openstack_images_image_ids_v2",
  description: "Lists the ids of active images.",
  schema: { ...idList, ...filters },
  conflicts: [["name", "name_regex"]],
  read: async (cloud, { config }) => reportIds(await findImages(cloud, config)),
});

async function findImages(cloud: Cloud, config: Values<typeof filters>): Promise<Image[]> {
  const { name, owner, visibility, member_status, hidden, size_min, size_max, sort } = config;
  const tag = [...(config.tags ?? []), ...(config.tag ? [config.tag] : [])];
  const query = {
    status: "active",
    name: name && exactName(name),
    owner,
    visibility,
    member_status: member_status || undefined,
    os_hidden: hidden || undefined,
    size_min: size_min || undefined,
    size_max: size_max || undefined,
    tag,
    sort,
  };
  const plain = toWire(filters, { ...config, visibility: null, tags: null });
  return (await cloud.list(images, { query })).filter(
    (image) =>
      hasValues(image, plain) &&
      hasValues(propertiesOf(image), config.properties ?? {}) &&
      matchesName(config.name_regex, image),
  );
}
