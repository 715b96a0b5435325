import type { ByMarker, Cloud, Kind } from "../client/index.ts";
import { asStrings } from "../metadata.ts";

/** An image's properties stand beside its own fields. */
export interface Image {
  readonly id: string;
  readonly name?: string | null;
  readonly status?: string;
  readonly created_at?: string;
  readonly tags?: readonly string[];
  readonly checksum?: string | null;
  readonly os_hash_algo?: string | null;
  readonly os_hash_value?: string | null;
  readonly os_glance_failed_import?: string;
  readonly [property: string]: unknown;
}

export const images: Kind<Image> = {
  service: "image",
  noun: "image",
  path: ["images"],
  plural: "images",
  proof: { by: "id" },
  listed: { filters: ["id"] },
};

/** Marks the snapshot of a server while it is being made. */
export const MARKER_PROPERTY: ByMarker["field"] = "freehold_marker";

const OWN_FIELDS = new Set([
  ...["id", "name", "status", "owner", "visibility", "protected", "os_hidden", "tags", "created_at", "updated_at"],
  ...["container_format", "disk_format", "min_disk", "min_ram", "size", "virtual_size", "checksum"],
  ...["self", "file", "schema"],
]);

/** Glance may go on showing an image whose data it has yet to scrub. */
export async function findImage(cloud: Cloud, id: string): Promise<Image | undefined> {
  const image = await cloud.find(images, id);
  return image?.status === "deleted" || image?.status === "pending_delete" ? undefined : image;
}

/** One step of a JSON patch, on a field or a property. */
export interface Operation {
  readonly op: string;
  readonly path: string;
  readonly value?: unknown;
}

/** Glance applies all of a patch or none. It refuses to remove a property twice, so such a patch is not just repeated. */
export async function patchImage(cloud: Cloud, id: string, operations: readonly Operation[]): Promise<void> {
  if (operations.length === 0) return;
  async function tookEffect(looking: Cloud): Promise<boolean> {
    const image = await looking.get(images, id);
    return operations.every((operation) => shows(image, operation));
  }
  await cloud.call("image", {
    method: "PATCH",
    path: [...images.path, id],
    headers: { "content-type": "application/openstack-images-v2.1-json-patch" },
    body: operations,
    ...(operations.some(({ op }) => op === "remove") ? { tookEffect } : { repeatable: true }),
  });
}

function shows(image: Image, { op, path, value }: Operation): boolean {
  const key = path.slice(1).replaceAll("~1", "/").replaceAll("~0", "~");
  const text = (item: unknown): string => JSON.stringify(Array.isArray(item) ? item.toSorted() : (item ?? ""));
  return op === "remove" ? !Object.hasOwn(image, key) : text(image[key]) === text(value);
}

export function propertiesOf(image: Image): Record<string, string> {
  const isProperty = (key: string): boolean => !OWN_FIELDS.has(key) && key !== MARKER_PROPERTY;
  return asStrings(Object.fromEntries(Object.entries(image).filter(([key]) => isProperty(key))));
}

/** Whether Glance keeps a key for itself. Other keys that start with `os_`, such as `os_distro`, are the user's. */
export function isReserved(key: string): boolean {
  const isGlances = ["os_hash_algo", "os_hash_value", "stores", "direct_url", "locations"].includes(key);
  return isGlances || key.startsWith("os_glance") || OWN_FIELDS.has(key);
}

/** Glance reads the text before a colon as an operator, so a name with one is given an operator of its own. */
export function exactName(name: string): string {
  return name.includes(":") ? `eq:${name}` : name;
}
