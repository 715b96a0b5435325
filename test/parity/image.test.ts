import { createHash, randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { cleanUp, NO_SUCH_ID, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo, admin } = useTarget();

async function makeImage(fields = {}, api = demo.image) {
  const image = await succeeds(
    api.post("/images", { name: uniqueName(), disk_format: "raw", container_format: "bare", ...fields }),
    201,
  );
  const path = `/images/${image.id}`;
  cleanUp(api, path);
  return {
    image,
    path,
    upload: (data: Uint8Array) => api.with({ "Content-Type": "application/octet-stream" }).put(`${path}/file`, data),
    patch: (op: string, name: string, value?: unknown) =>
      api
        .with({ "Content-Type": "application/openstack-images-v2.1-json-patch" })
        .send("PATCH", path, [{ op, path: `/${name}`, value }]),
  };
}

test.for([
  [{ status: "active" }, 403, "Forbidden", "Attribute 'status' is read-only."],
  [{ os_glance_x: "1" }, 403, "Forbidden", "Attribute 'os_glance_x' is reserved."],
  [{ visibility: "public" }, 403, "Forbidden", "publicize_image"],
  [{ colour: 1 }, 400, "Bad Request", "1 is not of type 'string'"],
  [{ disk_format: "x" }, 400, "Bad Request", "'x' is not one of"],
] as const)("a new image with %j is refused", ([image, status, title, message]) =>
  refused(demo.image.post("/images", image), status, title, message),
);

test("an upload is measured, and happens once", async () => {
  const { image, path, upload, patch } = await makeImage();
  expect(image).toMatchObject({
    status: "queued",
    visibility: "shared",
    size: null,
    checksum: null,
    owner: demo.projectId,
  });
  const data = Buffer.alloc(2_000_000, "data");
  await succeeds(upload(data), 204);
  const hash = (algorithm: string) => createHash(algorithm).update(data).digest("hex");
  expect(await succeeds(demo.image.get(path))).toMatchObject({
    status: "active",
    size: data.length,
    checksum: hash("md5"),
    os_hash_algo: "sha512",
    os_hash_value: hash("sha512"),
  });
  await refused(upload(Buffer.from("more")), 409, "Conflict", "from active to saving");
  await refused(patch("add", "disk_format", "qcow2"), 403, "Forbidden", "only replaced for a queued image");
});

test("data that is not of the declared format is refused", async () => {
  const { path, upload } = await makeImage({ disk_format: "qcow2" });
  await refused(upload(Buffer.alloc(3000, "text")), 415, "Unsupported Media Type");
  expect((await succeeds(demo.image.get(path))).status).toBe("queued");
});

test("a patch tells fields from properties", async () => {
  const { path, patch } = await makeImage({ colour: "red" });
  await refused(demo.image.send("PATCH", path, []), 415, "Unsupported Media Type");
  await refused(patch("replace", "shape", "round"), 409, "Conflict", "Property shape does not exist.");
  await refused(patch("remove", "name"), 403, "Forbidden", "may not be removed");
  expect(await succeeds(patch("remove", "colour"))).not.toHaveProperty("colour");
  await succeeds(patch("replace", "protected", true));
  const deletion = demo.image.delete(path);
  await deletion;
  await succeeds(patch("replace", "protected", false));
  await refused(deletion, 403, "Forbidden", "is protected and cannot be deleted");
});

test("a chosen id is used once, even after deletion", async () => {
  const id = randomUUID();
  const { path } = await makeImage({ id });
  await succeeds(demo.image.delete(path), 204);
  await refused(demo.image.post("/images", { id }), 409, "Conflict", "already exists");
});

test("lists filter, sort and page, and leave out hidden and foreign images", async () => {
  const mark = uniqueName();
  const ids = [];
  for (const fields of [{ name: `${mark}-b`, tags: ["x"] }, { name: `${mark}-a` }, { os_hidden: true }]) {
    ids.push({ id: (await makeImage({ mark, ...fields })).image.id });
  }
  const [b, a, hidden] = ids;
  const foreign = await makeImage({ mark }, admin.image);
  const list = async (query: string) => (await demo.image.get(`/images?mark=${mark}&${query}`)).body;
  expect((await list("sort=name:asc")).images).toMatchObject([a, b]);
  expect((await list("tag=x")).images).toMatchObject([b]);
  expect((await list("os_hidden=true")).images).toMatchObject([hidden]);
  expect((await list(`id=in:${a.id},${NO_SUCH_ID}`)).images).toMatchObject([a]);
  const { next } = await list("sort=name:desc&limit=1");
  expect((await demo.image.get(next.replace("/v2", ""))).body.images).toMatchObject([a]);
  await refused(demo.image.get(foreign.path), 404, "Not Found", "No image found with ID");
});

test("an error is a web page unless the client asks for JSON", async () => {
  const answer = await demo.image.with({ Accept: "*/*" }).get(`/images/${NO_SUCH_ID}`);
  expect(answer).toMatchObject({ status: 404, body: expect.stringContaining("<h1>404 Not Found</h1>") });
});
