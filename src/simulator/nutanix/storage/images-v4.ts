import { z } from "zod";
import { invalid } from "../api/errors.ts";
import { USER } from "../api/login.ts";
import type { Router } from "../api/router.ts";
import { entityFields, readOnly, typed, uuid, variant } from "../api/shapes.ts";
import { serveV4 } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import { clustersOf, placeOn, sizeFrom } from "./images.ts";
import type { Image, ImageSource } from "./tables.ts";

const CONTENT = "vmm.v4.content";
const CHECKSUMS = { sha1: `${CONTENT}.ImageSha1Checksum`, sha256: `${CONTENT}.ImageSha256Checksum` } as const;

const imageBody = typed(`${CONTENT}.Image`, {
  ...entityFields,
  name: z.string().min(1),
  description: z.string().optional(),
  type: z.enum(["DISK_IMAGE", "ISO_IMAGE"]),
  checksum: z
    .discriminatedUnion("$objectType", [
      variant(CHECKSUMS.sha1, { hexDigest: z.string().regex(/^[\da-f]{40}$/) }),
      variant(CHECKSUMS.sha256, { hexDigest: z.string().regex(/^[\da-f]{64}$/) }),
    ])
    .optional(),
  source: z
    .discriminatedUnion("$objectType", [
      variant(`${CONTENT}.UrlSource`, {
        url: z.string(),
        shouldAllowInsecureUrl: z.boolean().default(false),
        basicAuth: typed(`${CONTENT}.UrlBasicAuth`, { username: z.string(), password: z.string() }).optional(),
      }),
      variant(`${CONTENT}.VmDiskSource`, { extId: uuid }),
      variant(`${CONTENT}.ObjectsLiteSource`, { key: z.string() }),
    ])
    .optional(),
  categoryExtIds: z.array(uuid).optional(),
  clusterLocationExtIds: z.array(uuid).optional(),
  sizeBytes: readOnly,
  createTime: readOnly,
  lastUpdateTime: readOnly,
  ownerExtId: readOnly,
  ownerName: readOnly,
  placementPolicyStatus: readOnly,
});
type ImageBody = z.output<typeof imageBody>;

export function serveV4Images(api: Router, prism: Prism): void {
  const { images } = prism.storage;
  const editable = ({ name, description, type, categoryExtIds }: ImageBody) => ({
    name,
    description,
    type,
    categoryIds: prism.categoryIds(categoryExtIds),
  });

  serveV4(api, prism, {
    path: "vmm/content/images",
    rows: images,
    filterable: ["name", "description", "type", "sizeBytes", "createTime", "lastUpdateTime", "ownerExtId"],
    show: (image) => show(prism, image),
    create(call) {
      const body = call.body(imageBody);
      const { checksum } = body;
      const source = sourceOf(body);
      const algorithm = checksum?.$objectType === CHECKSUMS.sha1 ? "sha1" : "sha256";
      return () =>
        images.insert({
          ...editable(body),
          source,
          sizeBytes: sizeFrom(prism, source),
          checksum: checksum && { algorithm, digest: checksum.hexDigest },
          clusterIds: placeOn(prism, body.clusterLocationExtIds),
        });
    },
    // The documents do not say that an update can move an image or change its contents, so here it does neither.
    update(call, image) {
      const body = call.body(imageBody);
      return () => images.change(image, editable(body));
    },
    remove() {},
  });
}

function sourceOf({ source }: ImageBody): ImageSource {
  if (!source) throw invalid("An image needs a source.");
  if ("url" in source) return { type: "url", url: source.url, isInsecure: source.shouldAllowInsecureUrl };
  return "key" in source ? { type: "object", key: source.key } : { type: "disk", id: source.extId };
}

function showSource(source: ImageSource | undefined): object | undefined {
  if (source?.type === "disk") return { $objectType: `${CONTENT}.VmDiskSource`, extId: source.id };
  if (source?.type !== "url") return undefined;
  return { $objectType: `${CONTENT}.UrlSource`, url: source.url, shouldAllowInsecureUrl: source.isInsecure };
}

function show(prism: Prism, image: Image): object {
  const { name, description, type, sizeBytes, checksum, categoryIds } = image;
  return {
    $objectType: `${CONTENT}.Image`,
    name,
    description,
    type,
    sizeBytes,
    checksum: checksum && { $objectType: CHECKSUMS[checksum.algorithm], hexDigest: checksum.digest },
    source: showSource(image.source),
    categoryExtIds: categoryIds.length > 0 ? categoryIds : undefined,
    clusterLocationExtIds: clustersOf(prism, image),
    createTime: image.createTime,
    lastUpdateTime: image.updateTime,
    ownerExtId: USER.id,
    ownerName: USER.name,
  };
}
