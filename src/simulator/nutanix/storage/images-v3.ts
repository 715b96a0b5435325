import { createHash } from "node:crypto";
import { z } from "zod";
import type { Call } from "../api/call.ts";
import { conflict, invalid } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { showReference, v3Reference } from "../api/shapes.ts";
import { serveV3 } from "../api/v3.ts";
import type { Prism } from "../prism.ts";
import { clustersOf, placeOn, sizeFrom } from "./images.ts";
import type { Checksum, Image, ImageSource } from "./tables.ts";

const imageSpec = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  resources: z.strictObject({
    image_type: z.enum(["DISK_IMAGE", "ISO_IMAGE"]).default("DISK_IMAGE"),
    architecture: z.enum(["X86_64", "PPC64", "PPC64LE"]).optional(),
    version: z.strictObject({ product_name: z.string(), product_version: z.string() }).optional(),
    checksum: z
      .strictObject({ checksum_algorithm: z.enum(["SHA_1", "SHA_256"]), checksum_value: z.string() })
      .optional(),
    source_uri: z.string().optional(),
    source_options: z.looseObject({ allow_insecure_connection: z.boolean().optional() }).optional(),
    data_source_reference: v3Reference.optional(),
    initial_placement_ref_list: z.array(v3Reference).optional(),
  }),
});
type Spec = z.output<typeof imageSpec>;

export function serveV3Images(api: Router, prism: Prism): void {
  const { images } = prism.storage;
  serveV3(api, prism, {
    path: "images",
    rows: images,
    show: (image) => show(prism, image),
    create(intent) {
      const spec = intent.spec(imageSpec);
      const { checksum, initial_placement_ref_list: clusters } = spec.resources;
      const source = sourceOf(spec);
      return () =>
        images.insert({
          ...intent.row,
          ...editable(spec),
          source,
          sizeBytes: sizeFrom(prism, source),
          checksum: checksum && toChecksum(checksum.checksum_algorithm, checksum.checksum_value),
          clusterIds: placeOn(
            prism,
            clusters?.map(({ uuid }) => uuid),
          ),
        });
    },
    update(intent, image) {
      const spec = intent.spec(imageSpec);
      return () => images.change(image, { ...intent.row, ...editable(spec) });
    },
    // A VM's disk is a clone, which does not need its image.
    remove() {},
  });

  api.v3Upload("images/:id/file", async (call) => {
    const image = images.find(call.param("id"));
    const { sizeBytes, checksum } = await receive(call, image.checksum);
    if (images.find(image.id).sizeBytes !== undefined)
      throw conflict(`The image ${image.id} already has its contents.`);
    images.change(image, { sizeBytes, checksum });
    return {};
  });
}

function editable({ name, description, resources: { image_type, architecture, version } }: Spec) {
  return { name, description, type: image_type, architecture, version };
}

function sourceOf({ resources }: Spec): ImageSource | undefined {
  const { source_uri: url, data_source_reference: disk, source_options } = resources;
  if (url && disk) throw invalid("An image has either source_uri or data_source_reference.");
  if (disk && disk.kind !== "vm_disk") throw invalid("The kind of data_source_reference must be vm_disk.");
  if (disk) return { type: "disk", id: disk.uuid };
  return url ? { type: "url", url, isInsecure: source_options?.allow_insecure_connection ?? false } : undefined;
}

function toChecksum(algorithm: string, digest: string): Checksum {
  if (algorithm !== "SHA_1" && algorithm !== "SHA_256") throw invalid(`There is no checksum type ${algorithm}.`);
  return { algorithm: algorithm === "SHA_1" ? "sha1" : "sha256", digest: digest.toLowerCase() };
}

/** Hashes and counts the body as it passes. */
async function receive({ request }: Call, declared?: Checksum): Promise<{ sizeBytes: number; checksum: Checksum }> {
  const type = request.headers.get("x-nutanix-checksum-type");
  const expected = type ? toChecksum(type, request.headers.get("x-nutanix-checksum-bytes") ?? "") : declared;
  const algorithm = expected?.algorithm ?? "sha256";
  const hash = createHash(algorithm);
  let sizeBytes = 0;
  for await (const chunk of request.body ?? []) {
    hash.update(chunk);
    sizeBytes += chunk.length;
  }
  const digest = hash.digest("hex");
  if (sizeBytes === 0) throw invalid("The upload is empty.");
  if (expected && expected.digest !== digest)
    throw invalid(`The upload's checksum is ${digest}, not ${expected.digest}.`);
  return { sizeBytes, checksum: { algorithm, digest } };
}

function show(prism: Prism, image: Image): { spec: object; status: object } {
  const { name, description, source, checksum } = image;
  const references = (ids?: readonly string[]) => ids?.map((id) => showReference("cluster", prism.clusters.find(id)));
  const resources = {
    image_type: image.type,
    architecture: image.architecture ?? "X86_64",
    version: image.version,
    checksum: checksum && {
      checksum_algorithm: checksum.algorithm === "sha1" ? "SHA_1" : "SHA_256",
      checksum_value: checksum.digest,
    },
    source_uri: source?.type === "url" ? source.url : undefined,
    data_source_reference: source?.type === "disk" ? { kind: "vm_disk", uuid: source.id } : undefined,
    initial_placement_ref_list: references(image.clusterIds),
  };
  const stored = image.sizeBytes && {
    size_bytes: image.sizeBytes,
    current_cluster_reference_list: references(clustersOf(prism, image)),
  };
  return {
    spec: { name, description, resources },
    status: { name, description, resources: { ...resources, ...stored } },
  };
}
