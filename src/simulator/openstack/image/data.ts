import { accepted, type Call, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { ApiError, badRequest, conflict, unsupported } from "../api/errors.ts";
import { openObject, string, unwrap } from "../api/schema.ts";
import { Digest } from "./digest.ts";
import { download, loopbackUrl } from "./download.ts";
import { requireMediaType } from "./image.ts";
import { type Glance, type Image, STORE } from "./state.ts";

const BINARY = "application/octet-stream";

export function dataRoutes(glance: Glance): Routes {
  /** Makes the image active, or queued again if its data is broken off or of another format. */
  async function receive(image: Image, open: () => Promise<AsyncIterable<Uint8Array> | Uint8Array[]>): Promise<void> {
    try {
      const digest = new Digest();
      for await (const chunk of await open()) digest.add(chunk);
      if (!digest.suits(image))
        throw new ApiError(415, `The request media type ${BINARY} is not supported by this server.`);
      glance.change(image, { ...digest.finish(image), status: "active" });
    } catch (error) {
      glance.change(image, { status: "queued" });
      throw error;
    }
  }

  async function upload(call: Call): Promise<Reply> {
    requireMediaType(call, BINARY);
    const image = glance.findToChange(call.param("id"), call.caller, "upload_image");
    if (image.status !== "queued")
      throw conflict(`Image status transition from ${image.status} to saving is not allowed`);
    if (!image.disk_format || !image.container_format) {
      throw badRequest("Properties disk_format, container_format must be set prior to saving data.");
    }
    glance.change(image, { status: "saving" });
    await receive(image, async () => call.request.body ?? []);
    if (!glance.images.has(image)) throw new ApiError(410, `Image ${image.id} could not be found after upload.`);
    return noContent();
  }

  function startImport({ body, param, caller }: Call): Reply {
    const { name, uri = "" } = unwrap(
      body,
      "method",
      openObject({ name: string(), uri: string({ max: 8192 }) }, "name"),
    );
    if (["glance-direct", "copy-image", "glance-download"].includes(name))
      throw unsupported(`the import method ${name}`);
    if (name !== "web-download") throw badRequest(`Unknown import method name '${name}'.`);
    const image = glance.findToChange(param("id"), caller, "modify_image");
    if (image.status !== "queued") throw conflict(`Image with status ${image.status} cannot be target for import`);
    for (const field of ["container_format", "disk_format"] as const) {
      if (!image[field]) throw conflict(`'${field}' needs to be set before import`);
    }
    const url = loopbackUrl(uri);
    if (!url)
      throw badRequest(
        "URI for web-download does not pass filtering: the simulator fetches only http URLs on loopback",
      );

    const report = (importing: string, failed: string): void => {
      const progress = { os_glance_importing_to_stores: importing, os_glance_failed_import: failed };
      glance.change(image, { properties: { ...image.properties, ...progress } });
    };
    const { clock } = glance.region;
    glance.change(image, { status: "importing" });
    report(STORE, "");
    clock.later(() => {
      receive(image, () => download(url, clock.stopped)).then(
        () => report("", ""),
        () => report("", STORE),
      );
    });
    return accepted();
  }

  return {
    "PUT /images/:id/file": upload,
    "POST /images/:id/import": startImport,
    "GET /info/import": () =>
      ok({ "import-methods": { description: "Import methods available.", type: "array", value: ["web-download"] } }),
    "GET /info/stores": () => ok({ stores: [{ id: STORE, default: "true" }] }),
  };
}
