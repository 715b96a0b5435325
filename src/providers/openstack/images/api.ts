import type { Cloud, Kind } from "../client/index.ts";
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

/** `operations` is a JSON patch. */
export async function patchImage(cloud: Cloud, id: string, operations: readonly object[]): Promise<void> {
  if (operations.length === 0) return;
  const headers = { "content-type": "application/openstack-images-v2.1-json-patch" };
  await cloud.call("image", { method: "PATCH", path: [...images.path, id], headers, body: operations });
}

export function propertiesOf(image: Image): Record<string, string> {
  return asStrings(Object.fromEntries(Object.entries(image).filter(([key]) => !OWN_FIELDS.has(key))));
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
