import { createHash, createHmac } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { listing, objectStorage } from "../support/objects/object-storage.ts";
import { uniqueName, useTarget } from "../support/target.ts";

const target = useTarget();

/** A body goes as JSON: 1 is the one byte "1". */
const swift = (method: string, path: string, headers = {}, body?: unknown) =>
  target.api.send(method, `swift/${path}`, body, headers);
const status = async (...request: Parameters<typeof swift>) => (await swift(...request)).status;
const head = async (path: string) => Object.fromEntries((await swift("HEAD", path)).headers);
const names = async (name: string, query = "") =>
  (await listing(target.api, name, query)).map((row) => row.name ?? row.subdir);

async function container(headers = {}) {
  const id = uniqueName();
  expect(await status("PUT", id, headers)).toBe(201);
  onTestFinished(() => objectStorage.openstack_objectstorage_container_v1.remove(target.api, { id }));
  return id;
}

test("what is missing gets a page with a transaction id, and an account cannot be deleted", async () => {
  for (const method of ["GET", "POST", "DELETE"]) {
    const reply = await swift(method, `${uniqueName()}/object`);
    expect(reply).toMatchObject({
      status: 404,
      text: "<html><h1>Not Found</h1><p>The resource could not be found.</p></html>",
    });
    expect(reply.headers.get("x-trans-id")).toMatch(/^tx/);
  }
  expect(await status("PUT", `${uniqueName()}/object`, {}, 1)).toBe(404);
  expect(await status("DELETE", "")).toBe(405);
  expect(await status("GET", "", { "x-auth-token": "" })).toBe(401);
  expect(await status("GET", `../AUTH_${target.admin.projectId}`)).toBe(403);
});

test("a PUT changes an existing container, whose rules and keys are tidied", async () => {
  const name = await container({
    "x-container-meta-A-b": "1",
    "x-container-meta-c_d": "1",
    "x-container-meta-gone": "1",
  });
  const change = { "x-container-read": " a:b ,, .referrer:-*.x.test", "x-remove-container-meta-gone": "x" };
  expect(await status("PUT", name, change)).toBe(202);
  const headers = await head(name);
  expect(headers).toMatchObject({ "x-container-read": "a:b,.r:-.x.test", "x-storage-policy": "Policy-0" });
  expect(Object.keys(headers).filter((key) => key.includes("-meta-"))).toEqual(["x-container-meta-a-b"]);
});

test.each([
  [{}, { "x-storage-policy": "none" }, "Invalid X-Storage-Policy 'none'"],
  [{}, { "x-container-write": ".r:*" }, "Referrers not allowed in write ACL: '.r:*'"],
  [{}, { "x-container-sync-to": "//realm/cluster/a/c" }, "No realm key for 'realm'"],
  [{}, { "x-container-meta-long": "x".repeat(257) }, "Metadata value longer than 256"],
  [{}, { "x-versions-location": "a", "x-history-location": "b" }, "Only one of"],
  [{ "x-history-location": "a" }, { "x-versions-enabled": "true" }, "already using the legacy"],
  [{ "x-container-sync-to": "http://127.0.0.1:1/v1/a/c" }, { "x-versions-enabled": "true" }, "container syncing"],
])("a container with %j refuses %j", async (first, second, words) => {
  const reply = await swift("PUT", await container(first), second);
  expect(reply).toMatchObject({ status: 400, text: expect.stringContaining(words) });
});

test("an object's PUT checks its conditions, and a POST replaces all but its type", async () => {
  const name = await container();
  const path = `${name}/object`;
  const first = { "x-object-meta-a": "1", "cache-control": "no-cache", "x-delete-after": "999", "if-none-match": "*" };
  expect(await status("PUT", path, first, 1)).toBe(201);
  expect(await status("PUT", path, first, 2)).toBe(412);
  expect(await status("PUT", path, { etag: "0".repeat(32) }, 2)).toBe(422);
  expect(await status("PUT", `${name}/copy`, { "x-copy-from": path, "if-none-match": "*" })).toBe(304);
  expect(await status("POST", path, { "x-delete-at": "5" })).toBe(400);
  expect(await status("DELETE", name)).toBe(409);
  expect(await head(path)).toMatchObject({
    "cache-control": "no-cache",
    etag: createHash("md5").update("1").digest("hex"),
  });

  expect(await status("POST", path, { "x-object-meta-b": "2" })).toBe(202);
  expect(Object.keys(await head(path)).filter((key) => /meta|cache|delete/.test(key))).toEqual(["x-object-meta-b"]);
});

test("a listing has markers, prefixes and folders", async () => {
  const name = await container();
  for (const object of ["b/2", "é", "a", "b/1", "Z"]) await swift("PUT", `${name}/${object}`, {}, 1);
  expect(await names(name)).toEqual(["Z", "a", "b/1", "b/2", "é"]);
  expect(await names(name, "&marker=a&limit=2")).toEqual(["b/1", "b/2"]);
  expect(await names(name, "&prefix=b/&end_marker=b/2")).toEqual(["b/1"]);
  expect(await names(name, "&delimiter=/")).toEqual(["Z", "a", "b/", "é"]);
});

test("versions outlast a deletion and hold the container", async () => {
  const name = await container({ "x-versions-enabled": "true" });
  await swift("PUT", `${name}/o`, { "x-delete-after": "999" }, 1);
  expect(await head(`${name}/o`)).not.toHaveProperty("x-delete-at");
  expect(await head(`${name}/o?symlink=get`)).toHaveProperty("x-delete-at");
  await swift("PUT", `${name}/o`, {}, 2);
  expect(await status("DELETE", `${name}/o`)).toBe(204);
  expect(await names(name)).toEqual([]);
  const [marker, , oldest] = await listing(target.api, name, "&versions");
  expect(await names(name, `&versions&marker=o&version_marker=${marker.version_id}`)).toEqual(["o", "o"]);
  expect((await swift("GET", `${name}/o?version-id=${oldest.version_id}`)).text).toBe("1");
  expect(await swift("DELETE", name)).toMatchObject({ status: 409, text: expect.stringContaining("all versions") });
});

test.each([
  ["versions", "1", 0],
  ["history", expect.stringContaining("Not Found"), 3],
])("a deletion under x-%s-location", async (type, left, archived) => {
  const archive = await container();
  const name = await container({ [`x-${type}-location`]: archive });
  for (const data of [1, 2]) await swift("PUT", `${name}/o`, {}, data);
  await swift("DELETE", `${name}/o`);
  expect((await swift("GET", `${name}/o`)).text).toEqual(left);
  expect(await names(archive)).toHaveLength(archived);
});

test("a temporary URL holds only for its key, method and time", async () => {
  const name = await container({ "x-container-meta-temp-url-key": "key" });
  await swift("PUT", `${name}/o`, {}, 1);
  const attempt = (key: string, method: string, seconds: number) => {
    const expires = Math.floor(Date.now() / 1000) + seconds;
    const text = `${method}\n${expires}\n/v1/AUTH_${target.api.projectId}/${name}/o`;
    const signature = createHmac("sha256", key).update(text).digest("hex");
    return status("GET", `${name}/o?temp_url_sig=${signature}&temp_url_expires=${expires}`, { "x-auth-token": "" });
  };
  expect(await attempt("key", "GET", 600)).toBe(200);
  expect(await attempt("other", "GET", 600)).toBe(401);
  expect(await attempt("key", "PUT", 600)).toBe(401);
  expect(await attempt("key", "GET", -600)).toBe(401);
});
