import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { Call, Cloud } from "../../client/index.ts";
import { isRefusal } from "../../errors.ts";
import { type Image, images } from "../api.ts";
import type { SourceFile } from "./source.ts";

/** How often an upload may find the image still busy with an earlier one that then comes to nothing. */
const MOST_CONFLICTS = 3;

/** Streams a file to Glance, and with `verify` compares what Glance stored with what was sent. */
export async function upload(cloud: Cloud, id: string, file: SourceFile, verify: boolean): Promise<void> {
  const digests = new Map<string, string>();
  async function* hashed(): AsyncGenerator<Buffer> {
    const hashes = verify ? ["md5", "sha512"].map((name) => [name, createHash(name)] as const) : [];
    for await (const chunk of createReadStream(file.path, { highWaterMark: 1 << 20 })) {
      for (const [, hash] of hashes) hash.update(chunk);
      yield chunk;
    }
    for (const [name, hash] of hashes) digests.set(name, hash.digest("hex"));
  }
  await sendData(cloud, id, { open: () => Readable.from(hashed(), { objectMode: false }), length: file.size });

  const image = await awaitActive(cloud, id, ({ status }) => status === "queued");
  if (!verify) return;
  const [algorithm, stored] =
    image.os_hash_algo === "sha512" ? ["sha512", image.os_hash_value] : ["md5", image.checksum];
  if (!stored)
    throw new Error("Glance reports no checksum to compare with. Set verify_checksum = false to do without.");
  if (stored !== digests.get(algorithm)) {
    throw new Error(
      `Glance stored data with the ${algorithm} ${stored}, but what was sent has ${digests.get(algorithm)}.`,
    );
  }
}

/** Glance takes data once, so an upload that is repeated after a lost reply is refused, or cut off, if the first arrived. */
async function sendData(cloud: Cloud, id: string, upload: Call["upload"]): Promise<void> {
  const headers = { "content-type": "application/octet-stream" };
  for (let conflicts = 0; ; ) {
    try {
      return await cloud.call("image", { method: "PUT", path: [...images.path, id, "file"], headers, upload });
    } catch (error) {
      const isConflict = isRefusal(error, 409);
      const image = await (isConflict ? onceSaved(cloud, id) : cloud.get(images, id)).catch(() => undefined);
      if (image?.status === "active") return;
      if (!isConflict || image?.status !== "queued" || ++conflicts === MOST_CONFLICTS) throw error;
    }
  }
}

function onceSaved(cloud: Cloud, id: string): Promise<Image> {
  return cloud.waitFor(`image ${id} to be saved`, async () => {
    const image = await cloud.get(images, id);
    return image.status === "saving" ? undefined : image;
  });
}

export async function assertWebDownload(cloud: Cloud): Promise<void> {
  const info = await cloud.call<{ "import-methods"?: { value?: string[] } }>("image", {
    method: "GET",
    path: ["info", "import"],
  });
  if (!info["import-methods"]?.value?.includes("web-download")) {
    throw new Error("This cloud's Glance does not fetch images itself. Remove web_download.");
  }
}

export async function webDownload(cloud: Cloud, id: string, uri: string): Promise<void> {
  const body = { method: { name: "web-download", uri } };
  async function tookEffect(looking: Cloud): Promise<boolean> {
    const image = await looking.get(images, id);
    // Glance notes an import in properties of its own before the status changes.
    return image.status !== "queued" || Object.keys(image).some((key) => /^os_glance_.*import/.test(key));
  }
  await cloud.call("image", { method: "POST", path: [...images.path, id, "import"], body, tookEffect });
  // The image is queued both before the import starts and after it has failed.
  let hasStarted = false;
  await awaitActive(cloud, id, ({ status, os_glance_failed_import }) => {
    hasStarted ||= status !== "queued";
    return status === "queued" && (hasStarted || Boolean(os_glance_failed_import));
  });
}

function awaitActive(cloud: Cloud, id: string, hasFailed: (image: Image) => boolean): Promise<Image> {
  return cloud.waitFor(`image ${id} to be active`, async () => {
    const image = await cloud.get(images, id);
    if (image.status === "killed" || hasFailed(image)) {
      throw new Error(`Glance could not take the image's data; its status is ${image.status}. Check the source.`);
    }
    return image.status === "active" ? image : undefined;
  });
}
