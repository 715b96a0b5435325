import { ArgumentError, type Creation, string, UNKNOWN, type Values } from "../../../../../sdk/index.ts";
import type { Prism } from "../../../client/index.ts";
import {
  type NutanixDataSource,
  type NutanixResource,
  nutanixResource,
  v4DataSource,
  v4ListDataSource,
} from "../../../declare.ts";
import { type Body, v4 } from "../../../wire.ts";
import { dig } from "../../drafts.ts";
import { type Checksum, images, v3Images } from "../api.ts";
import { assertDigest, type Contents, planContents } from "../contents.ts";
import { inspect, upload } from "../upload.ts";
import { CHECKSUM_TYPES, imageShape, v2Fields } from "./schema.ts";

const schema = {
  ...v2Fields,
  source_path: string(
    "A local file to upload, in place of `source`. Another path replaces the image; to follow the file's contents, " +
      "set `checksum` too. The vendor's provider lacks this argument.",
  )
    .optional()
    .local()
    .unreadable(),
};

/** The field that names the contents, in each kind of `source`. */
const SOURCES = { url_source: "url", vm_disk_source: "ext_id", object_lite_source: "key" };

export const imageV2: NutanixResource = nutanixResource({
  type: "nutanix_images_v2",
  description: "A disk or ISO image, made from a URL, a local file, a VM's disk or a stored object.",
  schema,
  conflicts: [["source", "source_path"]],
  derived: { last_update_time: "always", placement_policy_status: ["category_ext_ids", "cluster_location_ext_ids"] },

  validate(config) {
    const checksum = checksumOf(config);
    if (checksum) assertDigest(checksum);
    const sources = sourcesOf(config);
    if (Array.isArray(config.source) && config.source.length > 0 && sources.length !== 1) {
      if (sources.includes(UNKNOWN)) return;
      throw new ArgumentError("source", `source needs exactly one of ${Object.keys(SOURCES).join(", ")}.`);
    }
  },

  plan(planning) {
    // The plan fills in the prior kind of source beside a new one, so the configuration is compared.
    if (planning.prior) planContents(planning, contentsOf(planning.prior), contentsOf(planning.config));
  },

  async create(prism, creation) {
    const { values, save } = creation;
    if (values.source_path) return createFromFile(prism, values.source_path, creation);
    const wanted = checksumOf(values);
    const checksum = wanted && {
      $objectType: CHECKSUM_TYPES[wanted.algorithm],
      hexDigest: wanted.digest.toLowerCase(),
    };
    await prism.v4.create(images, { ...v4.encode(schema, values), checksum }, (id) => save({ id }));
  },

  async read(prism, { state }) {
    const found = await prism.v4.find(images, state.id);
    if (!found) return null;
    // These cannot drift, so Prism's way of showing them must not cause a replacement.
    return {
      ...v4.decode(schema, found),
      ...(state.checksum[0]?.object_type ? {} : imageShape.decode?.(found)),
      ...(sourcesOf(state).length > 0 && { source: undefined }),
    };
  },

  update: (prism, { prior, values, changed }) => change(prism, prior.id, values, changed),
  delete: (prism, { state }) => prism.v4.remove(images, state.id),
});

export const imageV2Lookups: readonly NutanixDataSource[] = [
  v4DataSource({ ...imageShape, type: "nutanix_image_v2", description: "Reads one image." }),
  v4ListDataSource({
    ...imageShape,
    type: "nutanix_images_v2",
    description: "Lists images.",
    attribute: "images",
    options: ["select"],
  }),
];

async function createFromFile(prism: Prism, path: string, creation: Creation<typeof schema>): Promise<void> {
  const { values, save, signal } = creation;
  const file = await inspect(path, checksumOf(values), signal);
  const clusters = values.cluster_location_ext_ids?.map((uuid) => ({ kind: "cluster", uuid }));
  const resources = { image_type: values.type, initial_placement_ref_list: clusters };
  const spec = { name: values.name, description: values.description ?? undefined, resources };
  const id = await prism.v3.create(v3Images, { spec }, (id) => save({ id }));
  await upload(prism, id, file);
  if (values.category_ext_ids?.length) await change(prism, id, values, new Set(["category_ext_ids"]));
}

async function change(
  prism: Prism,
  id: string,
  values: Values<typeof schema>,
  changed: ReadonlySet<string>,
): Promise<void> {
  const { source: _, ...body }: Body = v4.encode(schema, values, changed);
  if (Object.keys(body).length === 0) return;
  await prism.v4.update(images, id, ({ source, ...found }) => {
    // A login that was read lacks its password, and is not valid without.
    const basicAuth = source?.basicAuth?.password ? source.basicAuth : undefined;
    return { ...found, source: source && { ...source, basicAuth }, ...body };
  });
  if (!changed.has("cluster_location_ext_ids")) return;
  const { clusterLocationExtIds: held = [] } = await prism.v4.get(images, id);
  if (held.toSorted().join() === values.cluster_location_ext_ids?.toSorted().join()) return;
  const reason = `Prism keeps the image on ${held.join(", ") || "no cluster"}. Move it with a placement policy.`;
  throw new ArgumentError("cluster_location_ext_ids", reason);
}

/** The configured checksum, once it is known. */
function checksumOf(values: object): Checksum | undefined {
  const [algorithm, digest] = ["object_type", "hex_digest"].map((name) => dig(values, "checksum", name));
  return (algorithm === "sha1" || algorithm === "sha256") && typeof digest === "string"
    ? { algorithm, digest }
    : undefined;
}

function sourcesOf(values: object): unknown[] {
  return Object.entries(SOURCES)
    .map(([kind, field]) => dig(values, "source", kind, field))
    .filter(Boolean);
}

function contentsOf(values: object): Contents<keyof typeof schema> {
  const digest = dig(values, "checksum", "hex_digest");
  return {
    sources: { source: sourcesOf(values)[0], source_path: dig(values, "source_path") },
    checksum: digest ? { algorithm: dig(values, "checksum", "object_type"), digest } : undefined,
  };
}
