import { execFileSync, spawnSync } from "node:child_process";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";

const { target, resource, make, data, intercept, rewrite, writesOf } = useCloud();
const IMAGE = "images_image_v2";
const ONE_IMAGE = /^GET .*\/images\/[\da-f-]+$/;

/** Several of the upload's chunks. */
const disk = randomBytes(2_500_000);
const checksum = createHash("md5").update(disk).digest("hex");
const folder = mkdtempSync(join(tmpdir(), "freehold-image-"));
const cache = join(folder, "cache");
writeFileSync(join(folder, "disk"), disk);
afterAll(() => rmSync(folder, { recursive: true }));

const base = { name: "image", container_format: "bare", disk_format: "raw", image_cache_path: cache };
const fromFile = { ...base, local_file_path: join(folder, "disk") };

async function serve(answer) {
  const server = createServer((request, response) => answer(response, request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/disk`;
}

describe("an image's properties", () => {
  test("os_ keys are edited and removed, and those of others are left alone", async () => {
    const image = await make(IMAGE, { ...fromFile, properties: { os_distro: "debian", os_type: "linux" } });
    const path = `image/images/${image.state.id}`;
    const patch = { "content-type": "application/openstack-images-v2.1-json-patch" };
    await target.api.call("PATCH", path, [{ op: "add", path: "/os_version", value: "theirs" }], patch);
    expect((await image.plan()).action).toBe("none");
    await image.apply({ ...fromFile, properties: { os_distro: "ubuntu" } });
    const actual = await target.api.get(path);
    expect(actual).toMatchObject({ os_distro: "ubuntu", os_version: "theirs", checksum });
    expect(actual).not.toHaveProperty("os_type");
  });

  test("protected keeps it from being deleted until it is turned off", async () => {
    const image = await make(IMAGE, { ...fromFile, protected: true });
    await expect(image.destroy()).rejects.toThrow("protected");
    expect((await image.apply(fromFile)).protected).toBe(false);
  });
});

test("image_id is sent; a taken one says how to import, and a used one is never counted on", async () => {
  const config = { ...fromFile, image_id: randomUUID() };
  const image = await make(IMAGE, config);
  expect(image.state.id).toBe(config.image_id);
  await expect(make(IMAGE, config)).rejects.toThrow(`tofu import ADDRESS ${config.image_id}`);
  await expect(image.plan({ ...config, disk_format: "iso" })).rejects.toThrow("replaces the image. Glance never");
  await image.destroy();
  await expect(make(IMAGE, config)).rejects.toThrow("A deleted image");
});

test("the data sources filter by each argument", async () => {
  const name = `${uniqueName()}:1`;
  const { id, owner } = (await make(IMAGE, { ...fromFile, name, tags: ["a", "b"], properties: { k: "v" } })).state;
  const hidden = (await make(IMAGE, { ...fromFile, name, hidden: true })).state.id;
  const idsWith = async (filters: object) => (await data("images_image_ids_v2", { name, ...filters })).ids;
  const filters = {
    owner: [owner, "another"],
    visibility: ["private", "public"],
    container_format: ["bare", "ova"],
    disk_format: ["raw", "iso"],
    size_min: [disk.length, disk.length + 1],
    size_max: [disk.length, disk.length - 1],
    tag: ["a", "c"],
    tags: [
      ["a", "b"],
      ["a", "c"],
    ],
    properties: [{ k: "v" }, { k: "w" }],
  };
  for (const [key, [fitting, other]] of Object.entries(filters)) {
    expect([await idsWith({ [key]: fitting }), await idsWith({ [key]: other })], key).toEqual([[id], []]);
  }
  expect(await idsWith({ hidden: true })).toEqual([hidden]);
});

describe.runIf(!onLab)("an image's data", () => {
  async function failure(config: object) {
    const image = await resource(IMAGE);
    const error = await image.apply({ ...base, ...config }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Error);
    return { message: error.message, state: image.state };
  }

  test("a checksum that differs fails the create, and the id is saved", async () => {
    rewrite(ONE_IMAGE, { reply: (image) => Object.assign(image, { os_hash_value: "0000" }) });
    const { message, state } = await failure(fromFile);
    expect(message).toMatch(`sha512 0000, but what was sent has ${createHash("sha512").update(disk).digest("hex")}`);
    expect(await target.api.exists(`image/images/${state.id}`)).toBe(true);
    await make(IMAGE, { ...fromFile, verify_checksum: false });
  });

  test("MD5 is compared where Glance has nothing better, and no checksum at all is an error", async () => {
    const lacks = { os_hash_algo: undefined, os_hash_value: undefined };
    rewrite(ONE_IMAGE, { reply: (image) => Object.assign(image, lacks) });
    expect((await make(IMAGE, fromFile)).state.checksum).toBe(checksum);
    Object.assign(lacks, { checksum: "0000" });
    expect((await failure(fromFile)).message).toMatch("md5 0000");
    Object.assign(lacks, { checksum: null });
    expect((await failure(fromFile)).message).toMatch("no checksum");
  });

  test("a refused upload saves the id", async () => {
    intercept(/file$/, async (request) => {
      await request.arrayBuffer();
      return Response.json({ message: "Image storage media is full." }, { status: 413 });
    });
    expect(await failure(fromFile)).toMatchObject({
      message: expect.stringMatching("is full"),
      state: { id: expect.any(String) },
    });
  });

  test("a truncated download, plain or compressed, makes no image and leaves no file", async () => {
    const cut = await serve((response) => {
      response.writeHead(200, { "content-length": disk.length });
      response.write(disk.subarray(0, 1000), () => response.destroy());
    });
    const cutInside = await serve((response) => response.end(gzipSync(disk).subarray(0, 1000)));
    const writes = await writesOf(async () => {
      expect((await failure({ image_source_url: cut })).message).toMatch("[at image_source_url]");
      expect((await failure({ image_source_url: cutInside, decompress: true })).message).toMatch("[at decompress]");
    });
    expect(writes).toEqual([]);
    expect(readdirSync(cache)).toEqual([]);
  });

  test.for(["bzip2", "xz", "zstd"])("%s is unpacked", async (program, { skip }) => {
    if (spawnSync(program, ["--help"]).error) skip(`${program} is not on PATH`);
    const packed = execFileSync(program, ["-c"], { input: "a disk" });
    const image_source_url = await serve((response) => response.end(packed));
    expect((await make(IMAGE, { ...base, image_source_url, decompress: true })).state.size_bytes).toBe(6);
  });

  test("credentials never reach an error", async () => {
    const url = await serve((response) => response.writeHead(401).end("bad password open-sesame"));
    const signed = `${url.replace("//", "//user:open-sesame@")}?signature=open-sesame`;
    intercept(/import$/, async (request) => {
      if (request.method !== "POST") return undefined;
      return Response.json({ message: `Bad URI: ${(await request.json()).method.uri}` }, { status: 400 });
    });
    for (const config of [
      { image_source_url: url, image_source_username: "user", image_source_password: "open-sesame" },
      { image_source_url: signed },
      { image_source_url: signed, web_download: true },
      { image_source_url: signed.replace("http", "ftp") },
    ]) {
      const { message } = await failure(config);
      expect(message).toMatch(/status 40[01]|must be an http/);
      expect(message).not.toContain("open-sesame");
    }
  });

  test("with web_download Glance fetches it, and a failed fetch is reported", async () => {
    const image_source_url = await serve((response) => response.end(disk));
    const image = await resource(IMAGE);
    const writes = await writesOf(() => image.apply({ ...base, image_source_url, web_download: true }));
    expect(writes.at(-1)).toMatch(/import$/);
    expect(image.state).toMatchObject({ status: "active", checksum });
    expect((await image.plan()).action).toBe("none");

    const missing = await serve((response) => response.writeHead(404).end());
    const { message, state } = await failure({ image_source_url: missing, web_download: true });
    expect(message).toMatch("could not take the image's data");
    expect(state.id).toBeTruthy();
  });

  test("web_download on a cloud without it makes no image", async () => {
    intercept(/info\/import$/, () => Response.json({ "import-methods": { value: ["glance-direct"] } }));
    const config = { image_source_url: await serve((response) => response.end()), web_download: true };
    expect(await failure(config)).toEqual({ message: expect.stringMatching("Remove web_download"), state: null });
  });

  test.each([
    ["no source", {}, /needs local_file_path or image_source_url/],
    ["a missing file", { local_file_path: join(folder, "none") }, /no such file.*\[at local_file_path\]/],
    ["a folder", { local_file_path: folder }, /is not a file/],
    ["a bad id", { ...fromFile, image_id: "1" }, /must be a UUID/],
    ["a reserved key", { ...fromFile, properties: { os_hash_algo: "md5" } }, /Glance reserves/],
  ])("bad input makes no image: %s", async (_, config, message) => {
    expect(await failure(config)).toEqual({ message: expect.stringMatching(message), state: null });
  });
});

test.runIf(!onLab)("most_recent takes the newest of several, and member_status is sent", async () => {
  const name = uniqueName();
  const ids = [
    (await make(IMAGE, { ...fromFile, name })).state.id,
    (await make(IMAGE, { ...fromFile, name })).state.id,
  ];
  await expect(data(IMAGE, { name })).rejects.toThrow("2 active images match");
  for (const newest of ids) {
    const stop = rewrite(/^GET .*images$/, {
      reply: ({ images }) =>
        Object.assign(
          images.find(({ id }) => id === newest),
          { created_at: "2999-01-01T00:00:00Z" },
        ),
    });
    expect((await data(IMAGE, { name, most_recent: true, member_status: "all" })).id).toBe(newest);
    stop();
  }
  expect(target.simulator.requests.at(-1).path).toContain("member_status=all");
});
