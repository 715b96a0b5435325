import { ArgumentError, computedOnly, type Planning, string, UNKNOWN, type Values } from "../../../../../sdk/index.ts";
import { type NutanixDataSource, type NutanixResource, nutanixDataSource, nutanixResource } from "../../../declare.ts";
import { categoriesFromMap, encodeMetadata, findOne, planMetadata } from "../../../intent.ts";
import { text, v3 } from "../../../wire.ts";
import { cannotChange, dig } from "../../drafts.ts";
import { type Checksum, V3_ALGORITHMS, v3Images } from "../api.ts";
import { assertDigest, type Contents, planContents } from "../contents.ts";
import { inspect, upload } from "../upload.ts";
import { decodeV3, v3Fields } from "./schema.ts";

const schema = {
  ...v3Fields,
  source_path: text(
    "A local file to upload. Another path replaces the image; to follow the file's contents, set `checksum` too.",
  ).unreadable(),
};
type ImageValues = Values<typeof schema>;

const { name, description, image_type, architecture, version, checksum, source_uri } = schema;
const specFields = { name, description };
const resourceFields = { image_type, architecture, version };
const creationFields = { ...resourceFields, checksum, source_uri };
const METADATA = ["categories", "project_reference", "owner_reference"];

export const image: NutanixResource = nutanixResource({
  type: "nutanix_image",
  description: "A disk or ISO image, made from a URL, a local file or a VM's disk.",
  schema,
  conflicts: [["source_uri", "source_path", "data_source_reference"]],
  derived: { state: "always" },
  upgrades: [categoriesFromMap],

  validate(config) {
    const checksum = checksumOf(config);
    if (checksum) assertDigest(checksum);
    for (const argument of ["cluster_references", "data_source_reference"] as const) {
      const blocks = config[argument];
      if (Array.isArray(blocks) && blocks.some((block) => !dig(block, "uuid"))) {
        throw new ArgumentError(argument, `Each ${argument} block needs a uuid.`);
      }
    }
  },

  plan(planning) {
    const { config, prior, planned } = planning;
    const zone = dig(config, "availability_zone_reference", "uuid");
    if (typeof zone === "string" && zone !== (prior?.availability_zone_reference?.uuid ?? "")) {
      const reason = "Prism chooses an image's availability zone. Leave availability_zone_reference out.";
      throw new ArgumentError("availability_zone_reference", reason);
    }
    if (!prior) return;
    planContents(planning, contentsOf(prior), contentsOf(planned));
    refuseMove(planning);
    planMetadata(planning);
  },

  async create(prism, { values, save, signal }) {
    const file = values.source_path ? await inspect(values.source_path, checksumOf(values), signal) : undefined;
    const [disk] = values.data_source_reference;
    const clusters = values.cluster_references.map(({ uuid }) => ({ kind: "cluster", uuid }));
    const resources = {
      image_type: /\.iso$/i.test(values.source_uri?.split("?")[0] || file?.path || "") ? "ISO_IMAGE" : "DISK_IMAGE",
      ...v3.encode(creationFields, values),
      data_source_reference: disk && { kind: disk.kind || "vm_disk", uuid: disk.uuid },
      initial_placement_ref_list: clusters.length > 0 ? clusters : undefined,
    };
    const body = { metadata: encodeMetadata(values), spec: { ...v3.encode(specFields, values), resources } };
    const id = await prism.v3.create(v3Images, body, (id) => save({ id }));
    if (file) await upload(prism, id, file);
  },

  async read(prism, { state }) {
    const found = await prism.v3.find(v3Images, state.id);
    if (!found) return null;
    // These cannot drift, so Prism's way of showing them must not cause a replacement.
    return {
      ...decodeV3(found),
      ...(state.source_uri && { source_uri: undefined }),
      ...(state.checksum?.checksum_value && { checksum: undefined }),
      ...(state.data_source_reference[0]?.uuid && { data_source_reference: undefined }),
      ...(state.cluster_references.length > 0 && { cluster_references: withNames(state, decodeV3(found)) }),
    };
  },

  async update(prism, { prior, values, changed }) {
    const sent = [...Object.keys({ ...specFields, ...resourceFields }), ...METADATA];
    if (![...changed].some((argument) => sent.includes(argument))) return;
    await prism.v3.update(v3Images, prior.id, ({ metadata, spec }) => ({
      metadata: encodeMetadata(values, changed, metadata),
      spec: {
        ...spec,
        ...v3.encode(specFields, values, changed),
        resources: { ...spec?.resources, ...v3.encode(resourceFields, values, changed) },
      },
    }));
  },

  delete: (prism, { state }) => prism.v3.remove(v3Images, state.id),
});

export const imageLookup: NutanixDataSource = nutanixDataSource({
  type: "nutanix_image",
  description: "Finds one image, by id or by name. A name that several images have is refused.",
  schema: {
    ...computedOnly(v3Fields),
    id: string("The image's id.").computed(),
    image_id: string("The id to look for.").optional(),
    image_name: string("The name to look for.").optional(),
  },
  conflicts: [["image_id", "image_name"]],
  async read(prism, { config }) {
    const wanted = { id: config.image_id, name: config.image_name, arguments: ["image_id", "image_name"] } as const;
    const found = await findOne(prism, v3Images, wanted);
    return { ...decodeV3(found), id: found.metadata?.uuid };
  },
});

/** The configured checksum, once it is known. */
function checksumOf(values: object): Checksum | undefined {
  const [named, digest] = ["checksum_algorithm", "checksum_value"].map((key) => dig(values, "checksum", key));
  if (typeof named !== "string" || typeof digest !== "string") return undefined;
  const algorithm = (["sha1", "sha256"] as const).find((each) => V3_ALGORITHMS[each] === named);
  if (!algorithm) throw new ArgumentError("checksum", "checksum_algorithm must be SHA_1 or SHA_256.");
  return { algorithm, digest };
}

function contentsOf(values: object): Contents<keyof ImageValues> {
  const digest = dig(values, "checksum", "checksum_value");
  return {
    sources: {
      source_uri: dig(values, "source_uri"),
      source_path: dig(values, "source_path"),
      data_source_reference: dig(values, "data_source_reference", "uuid"),
    },
    checksum: digest ? { algorithm: dig(values, "checksum", "checksum_algorithm"), digest } : undefined,
  };
}

/** The clusters that were asked for, which not every Prism repeats. */
function withNames(state: ImageValues, found: ReturnType<typeof decodeV3>): ImageValues["cluster_references"] {
  const known = [...(found.cluster_references ?? []), ...(found.current_cluster_reference_list ?? [])];
  return state.cluster_references.map(({ uuid, name }) => ({
    kind: "cluster",
    uuid,
    name: known.find((cluster) => cluster.uuid === uuid)?.name || name,
  }));
}

/** Naming clusters that hold the image already asks for nothing. */
function refuseMove({ prior, planned, changes, isReplaced }: Planning<typeof schema>): void {
  if (!changes("cluster_references") || isReplaced() || planned.cluster_references === UNKNOWN) return;
  const wanted = new Set(planned.cluster_references.map((cluster) => dig(cluster, "uuid")));
  const isWanted = (clusters?: readonly { uuid: string | null }[] | null): boolean =>
    clusters?.length === wanted.size && clusters.every(({ uuid }) => wanted.has(uuid));
  if (wanted.has(UNKNOWN) || isWanted(prior?.cluster_references) || isWanted(prior?.current_cluster_reference_list)) {
    return;
  }
  throw cannotChange("cluster_references", "Prism takes cluster_references only when it makes an image.");
}
