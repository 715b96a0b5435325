import { homedir } from "node:os";
import { join } from "node:path";
import { ArgumentError, type Creation, fromWire, type Memory, toWire, UNKNOWN } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { collision, isRefusal } from "../../errors.ts";
import { announce } from "../../foresight/inquiry.ts";
import { entryChanges } from "../../managed.ts";
import { findImage, images, isReserved, patchImage, propertiesOf } from "../api.ts";
import { type ImageSchema, schema } from "./schema.ts";
import { withSource } from "./source.ts";
import { assertWebDownload, upload, webDownload } from "./upload.ts";

const NO_REUSE = "Glance never gives an id out twice, even after a deletion: choose another image_id.";

export const image: OpenStackResource = openstackResource({
  type: "openstack_images_image_v2",
  description: "An image that servers boot from, uploaded from a file or a URL.",
  schema,
  timeouts: { create: "30m" },
  conflicts: [
    ["local_file_path", "image_source_url"],
    ["web_download", "local_file_path"],
    ["web_download", "decompress"],
    ["web_download", "verify_checksum"],
    ["web_download", "image_source_username"],
    ["image_source_password", "image_source_password_wo"],
  ],
  derived: { updated_at: "always" },

  validate({ image_source_url: url }) {
    // A field's own check would quote the URL, which may hold a password.
    if (url && url !== UNKNOWN && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
      throw new ArgumentError("image_source_url", "image_source_url must be an http or https URL.");
    }
  },

  plan({ config, prior, planned, memory, isReplaced }) {
    if (!prior && !config.local_file_path && !config.image_source_url) {
      throw new ArgumentError("local_file_path", "A new image needs local_file_path or image_source_url.");
    }
    if (prior && config.image_id === prior.id && isReplaced()) {
      throw new ArgumentError("image_id", `This change replaces the image. ${NO_REUSE}`);
    }
    if (!prior || !config.properties || planned.properties === UNKNOWN) return;
    const others = Object.entries(prior.properties ?? {}).filter(([key]) => isOthers(key, memory));
    planned.properties = { ...Object.fromEntries(others), ...planned.properties };
  },

  review: announce(images, ["name", "image_id"]),

  async create(cloud, creation) {
    const { values, config, signal, save } = creation;
    const folder = values.image_cache_path || join(cloud.env.HOME ?? homedir(), ".terraform", "image_cache");
    save({ image_cache_path: folder });
    if (values.web_download) {
      await assertWebDownload(cloud);
      await webDownload(cloud, await register(cloud, creation), values.image_source_url ?? "");
    } else {
      // The data is fetched first, so that a bad source leaves no empty image.
      const image_source_password = values.image_source_password || config.image_source_password_wo;
      await withSource(cloud, { ...values, image_source_password }, { folder, signal }, async (file) => {
        await upload(cloud, await register(cloud, creation), file, values.verify_checksum ?? true);
      });
    }
  },

  async read(cloud, { state }) {
    const image = await findImage(cloud, state.id);
    if (!image) return null;
    const known = state.properties;
    const isShown = (key: string): boolean => !known || !isReserved(key) || Object.hasOwn(known, key);
    const properties = Object.fromEntries(Object.entries(propertiesOf(image)).filter(([key]) => isShown(key)));
    return { ...fromWire(schema, image), properties };
  },

  async update(cloud, { prior, values, config, changed, memory }) {
    const { written, removed } = entryChanges(prior.properties, values.properties);
    const pointer = (key: string): string => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    const body = [
      ...Object.entries(toWire(schema, values, changed)).map(([key, value]) => ({
        op: "replace",
        path: pointer(key),
        value,
      })),
      ...Object.entries(written).map(([key, value]) => ({ op: "add", path: pointer(key), value })),
      ...removed.map((key) => ({ op: "remove", path: pointer(key) })),
    ];
    await patchImage(cloud, prior.id, body);
    memory.configuredKeys = Object.keys(config.properties ?? {});
  },

  delete: (cloud, { state }) => cloud.remove(images, state.id),
});

/** The incumbent ignored every key that starts with `os_`, so such a key is removed only if we have set it. */
function isOthers(key: string, memory: Readonly<Memory>): boolean {
  const configured = (memory.configuredKeys ?? []) as string[];
  return isReserved(key) || (key.startsWith("os_") && !configured.includes(key));
}

/** Makes the image's record, as yet without data. */
async function register(cloud: Cloud, { values, memory, save }: Creation<ImageSchema>): Promise<string> {
  // Glance before Rocky would take `os_hidden` for a property, and refuse it for not being a string.
  const fields = { ...values.properties, ...toWire(schema, values), os_hidden: values.hidden || undefined };
  const { id } = await cloud.create(images, fields).catch(async (error: unknown) => {
    if (!values.image_id || !isRefusal(error, 409)) throw error;
    if (await cloud.find(images, values.image_id)) throw collision(`Image ${values.image_id}`, values.image_id);
    throw new ArgumentError("image_id", `A deleted image, or another project's, has this id. ${NO_REUSE}`);
  });
  save({ id });
  memory.configuredKeys = Object.keys(values.properties ?? {});
  return id;
}
