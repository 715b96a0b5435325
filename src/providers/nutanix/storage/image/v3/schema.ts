import {
  blockList,
  computedOnly,
  int,
  list,
  map,
  object,
  type Report,
  string,
  type Values,
} from "../../../../../sdk/index.ts";
import { decodeIntent, decodeReference, intentFields, type Reference, reference } from "../../../intent.ts";
import { one, text } from "../../../wire.ts";
import type { V3Image } from "../api.ts";

function exactKeys(...keys: string[]): (value: Record<string, string>) => string | undefined {
  return (value) => {
    const size = Object.keys(value).length;
    const fits = size === 0 || (size === keys.length && keys.every((key) => value[key]));
    return fits ? undefined : `must have ${keys.join(" and ")}, and nothing else`;
  };
}

const cluster = {
  kind: text("Always `cluster`.").oneOf("cluster"),
  uuid: text("The cluster's id."),
  name: string("The cluster's name.").computed(),
};

export const v3Fields = {
  ...intentFields,
  name: string("A name, which need not be unique.").required(),
  description: text("What the image is for."),
  image_type: text("By default `ISO_IMAGE` for a source that ends in `.iso`, and `DISK_IMAGE` for any other.").oneOf(
    "DISK_IMAGE",
    "ISO_IMAGE",
  ),
  architecture: text("The processor that it runs on, such as `X86_64`.").comparedAs((name) => name.toUpperCase()),
  version: map(string(), "What the image holds: a map with `product_name` and `product_version`.")
    .optional()
    .computed()
    .check(exactKeys("product_name", "product_version")),
  checksum: map(
    string(),
    "A map with `checksum_algorithm` (`SHA_1` or `SHA_256`) and `checksum_value`. Another value replaces the image.",
  )
    .optional()
    .computed()
    .check(exactKeys("checksum_algorithm", "checksum_value"))
    .comparedAs((value) => ({ ...value, checksum_value: value.checksum_value?.toLowerCase() ?? "" })),
  source_uri: text("A URL from which Prism fetches the image. Another source replaces the image."),
  data_source_reference: one("A VM's disk to copy. Another source replaces the image.", {
    kind: text("What is copied: `vm_disk` by default."),
    uuid: text("The disk's id."),
  }),
  cluster_references: blockList("A cluster on which to place the image. Prism takes these only at creation.", cluster)
    .computed()
    .identifiedBy("uuid"),
  current_cluster_reference_list: list(
    object(computedOnly(cluster)),
    "The clusters that hold the image now.",
  ).computed(),
  availability_zone_reference: reference("Where the image is. Prism chooses it, so another value is refused."),
  cluster_uuid: string("The id of the image's cluster, if it has just one.").computed(),
  cluster_name: string("That cluster's name.").computed(),
  retrieval_uri_list: list(string(), "The URLs from which the contents can be downloaded.").computed(),
  size_bytes: int("The size of the contents.").computed(),
};

export function decodeV3(image: V3Image): Report<Values<typeof v3Fields>> {
  const { spec = {}, status = {} } = image;
  const resources = { ...spec.resources, ...status.resources };
  const source = resources.data_source_reference;
  const clusters = (all: readonly Reference[] = []) =>
    all.map(({ kind = "cluster", uuid = "", name = "" }) => ({ kind, uuid, name }));
  return {
    ...decodeIntent(image),
    name: status.name ?? spec.name,
    description: status.description ?? spec.description ?? null,
    image_type: resources.image_type,
    architecture: resources.architecture,
    version: resources.version ?? null,
    checksum: resources.checksum ?? null,
    source_uri: resources.source_uri ?? null,
    data_source_reference: source?.uuid ? [{ kind: source.kind ?? "", uuid: source.uuid }] : [],
    cluster_references: clusters(resources.initial_placement_ref_list),
    current_cluster_reference_list: clusters(resources.current_cluster_reference_list),
    availability_zone_reference: decodeReference(status.availability_zone_reference),
    cluster_uuid: status.cluster_reference?.uuid ?? null,
    cluster_name: status.cluster_reference?.name ?? null,
    retrieval_uri_list: resources.retrieval_uri_list ?? null,
    size_bytes: resources.size_bytes ?? null,
  };
}
