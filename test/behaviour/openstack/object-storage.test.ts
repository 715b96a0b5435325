import { createHash, randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { listing, swiftPath } from "../../support/objects/object-storage.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, blank, resource, make, intercept, writesOf } = useCloud({ pageSize: 2 }, { max_retries: 1 });
const [ACCOUNT, CONTAINER, OBJECT, TEMP_URL] = ["account", "container", "object", "tempurl"].map(
  (type) => `objectstorage_${type}_v1`,
);

const folder = mkdtempSync(join(tmpdir(), "freehold-swift-"));
afterAll(() => rmSync(folder, { recursive: true }));

const md5 = (data) => createHash("md5").update(data).digest("hex");
const swift = (method: string, id: string, headers = {}, body?: unknown) =>
  target.api.send(method, swiftPath(id), body, headers);
const textOf = async (id: string) => (await swift("GET", id)).text;
const headerOf = async (id: string, name: string) => (await swift("HEAD", id)).headers.get(name);
const container = async (config = {}) =>
  (await make(CONTAINER, { name: uniqueName(), force_destroy: true, ...config })).state.id;
const swiftSays = (status: number) => new Response(null, { status, headers: { "x-trans-id": "tx1" } });

describe("what exists already", () => {
  test("a container or an object is left as it is, and the error says how to import it", async () => {
    const name = await container({ container_read: "a:b" });
    await swift("PUT", `${name}/it's`, {}, 1);
    const second = await resource(CONTAINER);
    await expect(second.apply({ name, container_read: ".r:*" })).rejects.toThrow(`tofu import ADDRESS ${name}`);
    expect(second.state).toBeNull();
    for (const data of [{ content: "2" }, { copy_from: `${name}/other` }]) {
      await expect(make(OBJECT, { container_name: name, name: "it's", ...data })).rejects.toThrow(`'${name}/it'\\''s'`);
    }
    expect([await headerOf(name, "x-container-read"), await textOf(`${name}/it's`)]).toEqual(["a:b", "1"]);
  });

  test.skipIf(onLab)("even when it appears just after the look for it", async () => {
    const name = await container({ container_read: "a:b" });
    await swift("PUT", `${name}/o`, {}, 1);
    let hasWritten = false;
    intercept(/^(HEAD|PUT)/, ({ method }) => {
      hasWritten ||= method === "PUT";
      return hasWritten ? undefined : swiftSays(404);
    });
    await expect(make(CONTAINER, { name, container_read: ".r:*" })).rejects.toThrow("already exists");
    hasWritten = false;
    await expect(make(OBJECT, { container_name: name, name: "o", content: "2" })).rejects.toThrow("already exists");
    expect([await headerOf(name, "x-container-read"), await textOf(`${name}/o`)]).toEqual(["a:b", "1"]);
  });
});

describe("a container", () => {
  test.each([false, true])("is emptied only with force_destroy (versioning = %s)", async (versioning) => {
    const name = uniqueName();
    const box = await make(CONTAINER, { name, versioning });
    for (const object of ["a", "a", "a", "a", "b/../c", "d?e", "é", "z"])
      await swift("PUT", `${name}/${object}`, {}, 1);
    await swift("DELETE", `${name}/z`);
    await expect(box.destroy()).rejects.toThrow(/not empty: it holds .*"a".*force_destroy = true/);
    expect(await textOf(`${name}/a`)).toBe("1");

    await box.apply({ name, force_destroy: true });
    const { action, warnings } = await box.plan({ name: `${name}-2`, force_destroy: true });
    expect([action, warnings]).toEqual(["replace", [expect.stringContaining("Every object")]]);
    await box.destroy();
    expect((await swift("HEAD", name)).status).toBe(404);
  });

  test("force_destroy leaves the archive of versions alone", async () => {
    const location = await container({ name: `${uniqueName()} é%41` });
    const name = uniqueName();
    const box = await make(CONTAINER, {
      name,
      force_destroy: true,
      versioning_legacy: [{ type: "Versions", location }],
    });
    expect((await box.plan()).action).toBe("none");
    for (const data of [1, 2]) await swift("PUT", `${name}/o`, {}, data);
    await box.destroy();
    expect(await listing(target.api, location)).toMatchObject([{ hash: md5("1") }]);
  });

  test("goes from one kind of versioning to the other, and back", async () => {
    const name = uniqueName();
    const versioning_legacy = [{ type: "history", location: "archive" }];
    const box = await make(CONTAINER, { name, versioning: true });
    expect(await box.apply({ name, versioning_legacy })).toMatchObject({ versioning: false, versioning_legacy });
    expect(await box.apply({ name, versioning: true })).toMatchObject({ versioning: true, versioning_legacy: [] });
  });

  test("state of schema version 0 is upgraded, and plans nothing", async () => {
    const versioning = [{ type: "versions", location: "archive" }];
    const name = await container({ versioning_legacy: versioning });
    const old = await blank(CONTAINER);
    await old.inherit({ id: name, name, force_destroy: false, region: target.env.OS_REGION_NAME, versioning }, 0);
    expect(old.state).toMatchObject({ versioning: false, versioning_legacy: versioning });
    expect((await old.plan({ name, versioning_legacy: versioning })).action).toBe("none");
  });

  test("what the cloud refuses or ignores is an error", async () => {
    await expect(container({ storage_policy: "none" })).rejects.toThrow("Invalid X-Storage-Policy");
    await expect(container({ storage_class: "COLD" })).rejects.toThrow("does not offer storage_class");
  });

  test.skipIf(onLab)("a listing that lags behind a deletion is waited out", async () => {
    const box = await make(CONTAINER, { name: uniqueName() });
    let refusals = 3;
    intercept(/^DELETE/, () => (refusals-- > 0 ? swiftSays(409) : undefined));
    intercept(/^GET .*AUTH_/, ({ url }) => Response.json(url.includes("marker") ? [] : [{ name: "deleted" }]));
    await box.destroy();
    expect(refusals).toBe(-1);
  });
});

describe("an object", () => {
  test("keeps any name, which imports, is copied and is signed", async () => {
    const container_name = await container({ name: `${uniqueName()} ?%2F.я`, metadata: { "Temp-URL-Key": "kéy" } });
    for (const name of ["a/../b", "../up", "/lead", "dir/", "a//b", "sp ace+?#%2F&", "文件/😀"]) {
      const { state } = await make(OBJECT, { container_name, name, content: name });
      const query = `&prefix=${encodeURIComponent(name)}`;
      expect(await listing(target.api, container_name, query)).toMatchObject([{ name }]);
      expect(await (await blank(OBJECT)).import(state.id)).toMatchObject({ container_name, name, etag: md5(name) });
      const copy = await make(OBJECT, { container_name, name: uniqueName(), copy_from: state.id });
      expect(copy.state.etag).toBe(md5(name));
      const signed = await make(TEMP_URL, { container: container_name, object: name, ttl: 600, digest: "sha512" });
      expect(await (await fetch(signed.state.url)).text()).toBe(name);
    }
  });

  test("a file is streamed, and a wrong etag or a missing source writes nothing", async () => {
    const data = randomBytes(2_500_000);
    const source = join(folder, "large");
    writeFileSync(source, data);
    const place = { container_name: await container(), name: "large" };
    const object = await make(OBJECT, { ...place, source });
    expect(object.state).toMatchObject({ etag: md5(data), content_length: data.length });
    await expect(object.apply({ ...place, content: "x", etag: md5("y") })).rejects.toThrow("Nothing was written");
    await expect(object.apply({ ...place, source: `${source}-none` })).rejects.toThrow(/ENOENT.*\[at source\]/);
    await expect(object.apply({ ...place, source: folder })).rejects.toThrow("is not a file");
    await expect(object.apply({ ...place, copy_from: "no/such" })).rejects.toThrow("no object");
    expect(await object.refresh()).toMatchObject({ etag: md5(data), source });
    await expect(make(OBJECT, { container_name: uniqueName(), name: "o", content: "" })).rejects.toThrow(
      "no container",
    );
  });

  test.skipIf(onLab)("data that changes after its checksum was taken is not stored", async () => {
    const source = join(folder, "changing");
    writeFileSync(source, "new");
    const place = { container_name: await container(), name: "o" };
    const object = await make(OBJECT, { ...place, content: "old" });
    const stop = intercept(/^PUT/, () => {
      stop();
      writeFileSync(source, "NEW");
      return swiftSays(503);
    });
    await expect(object.apply({ ...place, source })).rejects.toThrow("did not store it");
    expect([object.state.content, await textOf(object.state.id)]).toEqual(["old", "old"]);
  });

  test.each([false, true])("a change of metadata keeps data and expiry (versioning = %s)", async (versioning) => {
    const config = { container_name: await container({ versioning }), name: "o", content: "x", delete_after: 9999 };
    const object = await make(OBJECT, config);
    const { delete_at, etag } = object.state;
    expect(delete_at).toMatch(/^20/);
    expect(await object.apply({ ...config, metadata: { A_b: " 1 ", none: "" } })).toMatchObject({ delete_at, etag });
    expect((await object.plan({ ...config, metadata: { "a-B": "1" } })).action).toBe("none");
    expect((await object.apply({ ...config, delete_after: null })).delete_at).toBe("");
  });

  test("an imported one keeps its data when the configuration names none", async () => {
    const place = { container_name: await container(), name: "o" };
    await swift("PUT", `${place.container_name}/o`, {}, 1);
    const object = await blank(OBJECT);
    await object.import(`${place.container_name}/o`);
    await object.apply({ ...place, metadata: { a: "1" }, content_type: "text/plain" });
    expect(await textOf(object.state.id)).toBe("1");
    await expect(object.plan({ ...place, name: "other" })).rejects.toThrow("needs one of content");
    await expect(object.plan({ ...place, etag: md5("2") })).rejects.toThrow("has other data");
  });

  test("a manifest whose segments are missing is still there, and can become plain data", async () => {
    const place = { container_name: await container(), name: "page.html" };
    const object = await make(OBJECT, { ...place, object_manifest: `${uniqueName()}/é ?`, content_type: "a/b" });
    expect((await object.plan()).action).toBe("none");
    const plain = { object_manifest: "", content_length: 1, content_type: "a/b" };
    expect(await object.apply({ ...place, content: "x" })).toMatchObject(plain);
    expect((await object.apply({ ...place, content: "x", detect_content_type: true })).content_type).toBe("text/html");
    expect((await object.apply({ ...place, content: "" })).content_length).toBe(0);
  });
});

test.skipIf(onLab).each([
  ["a proxy's 404", () => new Response("<h1>Not Found</h1>", { status: 404 }), "not the service's own"],
  [
    "another service's 404",
    () => new Response(null, { status: 404, headers: { "x-openstack-request-id": "r" } }),
    "404",
  ],
  ["a login page", () => new Response("<html></html>"), "not as Swift does"],
])("%s does not mean gone", async (_, reply, words) => {
  const box = await make(CONTAINER, { name: uniqueName() });
  const object = await make(OBJECT, { container_name: box.state.id, name: "o", content: "x" });
  intercept(/^HEAD/, reply);
  for (const driven of [box, object]) await expect(driven.refresh()).rejects.toThrow(words);
});

describe("an account", () => {
  // The lab's two accounts are in use by the case and the takeover.
  test.skipIf(onLab)("takes no key of others, and its destruction removes only its own", async () => {
    const name = await container();
    await swift("POST", "", { "x-account-meta-theirs": "1" });
    await expect(make(ACCOUNT, { metadata: { Theirs: "2" } })).rejects.toThrow(
      `import ADDRESS ${target.api.projectId}`,
    );
    const account = await make(ACCOUNT, { metadata: { ours: "1", "Temp-URL-Key": "hush" } });
    expect(account.state.container_count).toBe(1);
    expect(JSON.stringify(await (await blank(ACCOUNT)).import(account.state.id))).not.toContain("hush");

    expect(await writesOf(() => account.destroy())).toEqual([expect.stringMatching(/^POST /)]);
    const { headers } = await swift("HEAD", "");
    expect([...headers.keys()].filter((key) => key.includes("-meta-"))).toEqual(["x-account-meta-theirs"]);
    expect((await swift("HEAD", name)).status).toBe(204);
  });

  test("project_id names the account", async () => {
    const project_id = target.admin.projectId;
    await expect(make(ACCOUNT, { project_id })).rejects.toThrow(`/v1/AUTH_${project_id} failed with status 403`);
  });
});

describe("a temporary URL", () => {
  test("uploads, and is made anew after it expires only with regenerate", async () => {
    const name = await container({ metadata: { "temp-url-key-2": "second" } });
    const { state } = await make(TEMP_URL, { container: name, object: "o", ttl: 600, method: "put" });
    expect((await fetch(state.url, { method: "PUT", body: "sent" })).status).toBe(201);
    expect(await textOf(`${name}/o`)).toBe("sent");

    const copy = await blank(TEMP_URL);
    const expired = state.url.replace(/\d+$/, "1");
    for (const [url, regenerate, isKept] of [
      [state.url, true, true],
      [expired, false, true],
      [expired, true, false],
    ]) {
      await copy.inherit({ ...state, url, regenerate });
      expect((await copy.refresh()) !== null).toBe(isKept);
    }
    await expect(copy.import("any")).rejects.toThrow("nothing to import");
  });

  test.skipIf(onLab)("needs a key, and a split that the path has", async () => {
    const config = { container: await container(), object: "o", ttl: 1 };
    await expect(make(TEMP_URL, config)).rejects.toThrow("Add Temp-URL-Key");
    await expect(make(TEMP_URL, { ...config, key: "k", split: "/v9/" })).rejects.toThrow("[at split]");
  });
});

const someObject = { container_name: "c", name: "o", content: "x" };
test.each([
  [CONTAINER, { name: "a/b" }, "cannot hold a slash"],
  [CONTAINER, { name: ".." }, "a URL cannot hold"],
  [CONTAINER, { name: "c", metadata: { a_b: "1", "A-B": "2" } }, "given twice"],
  [CONTAINER, { name: "c", metadata: { "a b": "1" } }, "not a valid name"],
  [ACCOUNT, { metadata: { "Temp-URL-Key": "hush\n" } }, /^(?!.*hush).*line break/s],
  [OBJECT, { ...someObject, name: ".." }, "a URL cannot hold"],
  [OBJECT, { ...someObject, source: "file" }, "only one of"],
  [OBJECT, { ...someObject, content: null }, "needs one of"],
  [OBJECT, { ...someObject, delete_at: "2090-02-30T00:00:00Z" }, "must be a time"],
  [OBJECT, { ...someObject, content: null, copy_from: "alone" }, "container/name"],
])("%s refuses %j in the plan", async (type, config, words) => {
  await expect((await blank(type)).plan(config)).rejects.toThrow(words);
});
