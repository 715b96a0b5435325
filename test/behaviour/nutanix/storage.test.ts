import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { drive } from "../../support/driver.ts";
import { useNutanix } from "../../support/nutanix.ts";

const GIB = 1024 ** 3;
const GROUPS = "volumes/config/volume-groups";
const URL_A = "https://images.example/a.qcow2";
const URL_B = "https://images.example/b.qcow2";
const CATEGORIES = "associate_category_to_volume_group_v2";

const target = useNutanix();
const folder = mkdtempSync(join(tmpdir(), "freehold-images-"));
let provider: Awaited<ReturnType<typeof drive>>;
/** The containers of the two clusters. */
let here: Record<string, string>;
let elsewhere: Record<string, string>;

beforeAll(async () => {
  provider = await drive(target.provider, target.env);
  [here, elsewhere] = await target.api.get("clustermgmt/config/storage-containers");
});
afterAll(() => rmSync(folder, { recursive: true }));

const blank = (type: string) => provider.resource(`nutanix_${type}`);
async function make(type: string, config) {
  const driven = blank(type);
  await driven.apply(config);
  return driven;
}
const edited = (driven, changes) => ({ ...driven.config, ...changes });

function file(name: string, contents: string) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const checksumOf = (text: string) => ({ checksum_algorithm: "SHA_256", checksum_value: sha256(text) });
const fromUrl = (url: string, more = {}) => ({
  name: "i",
  type: "DISK_IMAGE",
  source: [{ url_source: [{ url, ...more }] }],
});

const disk = (index: number | null, gib = 1) => ({
  index,
  disk_size_bytes: gib * GIB,
  disk_data_source_reference: [{ ext_id: here.extId }],
});
const group = (more = {}) => make("volume_group_v2", { name: "data", cluster_reference: here.clusterExtId, ...more });
const disksIn = ({ state }) => target.api.get(`${GROUPS}/${state.id}/disks`);
const newVm = async () =>
  (await target.api.post("vmm/ahv/config/vms", { name: "vm", cluster: { extId: here.clusterExtId } })).extId;
const newCategory = async (value: string) =>
  (await target.api.post("prism/config/categories", { key: "Use", value })).extId;

async function writesOf(work: () => Promise<unknown>) {
  const start = target.simulator.requests.length;
  await work();
  return target.simulator.requests.slice(start).filter(({ method }) => /POST|PUT|DELETE/.test(method));
}

function intercept(handler) {
  onTestFinished(target.simulator.intercept(handler));
}

describe("an image", () => {
  test.each([
    [() => ({ source_path: join(folder, "missing") }), /cannot be read.*at source_path/],
    [() => ({ source_path: folder }), /is not a file/],
    [() => ({ source_path: file("empty", "") }), /is empty/],
    [() => ({ source_path: file("wrong", "a"), checksum: checksumOf("b") }), /checksum of .* not .*at checksum/],
    [() => ({ checksum: { ...checksumOf("a"), checksum_algorithm: "MD5" } }), /SHA_1 or SHA_256/],
    [() => ({ checksum: { ...checksumOf("a"), checksum_value: "abc" } }), /64 hexadecimal digits/],
    [() => ({ version: { product_name: "Linux" } }), /product_name and product_version/],
    [() => ({ availability_zone_reference: { uuid: here.extId } }), /at availability_zone_reference/],
  ])("with bad input is refused before anything is made: %#", async (config, message) => {
    const attempt = () => expect(make("image", { name: "bad", ...config() })).rejects.toThrow(message);
    expect(await writesOf(attempt)).toEqual([]);
  });

  test("stays in state when its file changes between the check and the upload", async () => {
    const source_path = file("racing", "aaaa");
    intercept(({ method }) => void (method === "POST" && file("racing", "bbbb")));
    const image = blank("image");
    await expect(image.apply({ name: "racing", source_path })).rejects.toThrow("The upload's checksum is");
    expect(await target.api.exists(`v3/images/${image.state.id}`)).toBe(true);
  });

  test("keeps its uuid known through a rename, so that no VM made from it is replaced", async () => {
    const image = await make("image", { name: "before", source_uri: URL_A });
    const { planned } = await image.plan(edited(image, { name: "after" }));
    expect(planned.metadata.uuid).toBe(image.state.id);
  });

  test("is replaced for other contents, and cannot be moved", async () => {
    const cluster_references = [{ uuid: here.clusterExtId }];
    const image = await make("image", { name: "i", source_path: file("a", "a"), cluster_references });
    const plan = (changes) => image.plan(edited(image, changes));
    expect(await plan({ checksum: checksumOf("a") })).toMatchObject({ action: "none" });
    expect(await plan({ checksum: checksumOf("b") })).toMatchObject({ replacedBy: ["checksum"] });
    expect(await plan({ source_path: null, source_uri: URL_A })).toMatchObject({ replacedBy: ["source_uri"] });
    await expect(plan({ cluster_references: [{ uuid: elsewhere.clusterExtId }] })).rejects.toThrow(
      "only when it makes",
    );
  });

  test("of v2 is replaced for another URL, but not for another login, which is never sent again", async () => {
    const login = (password) => ({ basic_auth: [{ username: "me", password }] });
    const image = await make("images_v2", fromUrl(URL_A, login("first")));
    expect(await image.plan()).toMatchObject({ action: "none" });
    expect(await image.plan(fromUrl(URL_B))).toMatchObject({ replacedBy: ["source"] });
    expect(await writesOf(() => image.apply(fromUrl(URL_A, login("second"))))).toEqual([]);
    const move = edited(image, { cluster_location_ext_ids: [here.clusterExtId] });
    await expect(image.apply(move)).rejects.toThrow("Prism keeps the image on");
    const both = { source: [{ url_source: [{ url: URL_A }], vm_disk_source: [{ ext_id: here.extId }] }] };
    await expect(image.plan(edited(image, both))).rejects.toThrow("exactly one of");
  });
});

describe("a volume disk", () => {
  test("refuses each edit that would lose its data", async () => {
    const [first, second] = [await group({ disks: [disk(1, 2)] }), await group()];
    const own = await make("volume_group_disk_v2", { volume_group_ext_id: first.state.id, ...disk(2, 2) });
    const source = {
      disk_data_source_reference: [{ ext_id: first.state.disks[0].ext_id, entity_type: "VOLUME_DISK" }],
    };
    for (const [driven, changes, message] of [
      [own, { disk_size_bytes: GIB }, "cannot shrink"],
      [own, { index: 0 }, "cannot move it"],
      [own, source, "without its data"],
      [own, { volume_group_ext_id: second.state.id }, "cannot move it"],
      [first, { disks: [disk(1, 1)] }, "cannot shrink"],
      [first, { disks: [disk(1, 2), disk(1, 2)] }, "Two disks have the index 1"],
      [first, { disks: [disk(null, 2), disk(null, 2)] }, "give every block its index"],
      [first, { cluster_reference: elsewhere.clusterExtId }, "cannot move its disks"],
    ]) {
      await expect(driven.plan(edited(driven, changes))).rejects.toThrow(message);
    }
    expect(await first.plan()).toMatchObject({ action: "none" });
  });

  test("keeps its identity through any edit of its group's blocks, beside a disk of another resource", async () => {
    const indexes = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 1 });
    const volumes = await group({ disks: [disk(0)] });
    await make("volume_group_disk_v2", { volume_group_ext_id: volumes.state.id, ...disk(9) });
    for (const wanted of fc.sample(indexes, { seed: 5, numRuns: 10 })) {
      const kept = (await disksIn(volumes)).filter(({ index }) => [...wanted, 9].includes(index));
      await volumes.apply(edited(volumes, { disks: wanted.map((index) => disk(index)) }));
      const after = await disksIn(volumes);
      expect(after.map(({ index }) => index).sort()).toEqual([...wanted, 9].sort());
      expect(after).toEqual(expect.arrayContaining(kept));
      expect(await volumes.plan()).toMatchObject({ action: "none" });
    }
  });

  test("that was deleted elsewhere is made again, and one that was imported outlives its block", async () => {
    const volumes = await group({ disks: [disk(0), disk(1)] });
    const [first, second] = await disksIn(volumes);
    await target.api.remove(`${GROUPS}/${volumes.state.id}/disks/${first.extId}`);
    await volumes.apply();
    expect(await disksIn(volumes)).toMatchObject([second, { index: 0 }]);

    const imported = blank("volume_group_v2");
    await imported.import(volumes.state.id);
    const config = edited(volumes, { disks: [disk(0)] });
    expect((await imported.plan(config)).warnings).toEqual([expect.stringContaining("A disk stays")]);
    expect(await writesOf(() => imported.apply(config))).toEqual([]);
  });

  test("is recorded when the next one fails", async () => {
    const volumes = await group({ disks: [disk(0)] });
    const wrong = { ...disk(2), disk_data_source_reference: [{ ext_id: elsewhere.extId }] };
    await expect(volumes.apply(edited(volumes, { disks: [disk(1), wrong] }))).rejects.toThrow(
      "not on the volume group's",
    );
    expect(volumes.state.disks.map(({ index }) => index)).toEqual([1, 0]);
  });
});

describe("a volume group", () => {
  test("names its holder in place of detaching it, and nobody takes the attachment over", async () => {
    const [volumes, vm] = [await group(), await newVm()];
    const config = { volume_group_ext_id: volumes.state.id, vm_ext_id: vm };
    const [ours, rival] = [await make("volume_group_vm_v2", config), blank("volume_group_vm_v2")];
    await expect(rival.apply(config)).rejects.toThrow(`import "${volumes.state.id}/${vm}"`);
    expect(rival.state).toBeNull();
    await expect(volumes.destroy()).rejects.toThrow(`attached to VM ${vm}`);
    await target.api.remove(`vmm/ahv/config/vms/${vm}`);
    await ours.destroy();
    await volumes.destroy();
  });

  test("keeps the categories that others gave it", async () => {
    const [volumes, a, b] = [await group(), await newCategory("a"), await newCategory("b")];
    const config = (...ids) => ({ ext_id: volumes.state.id, categories: ids.map((ext_id) => ({ ext_id })) });
    await make(CATEGORIES, config(a));
    const ours = await make(CATEGORIES, config(b));
    await expect(ours.apply(config(a, b))).rejects.toThrow("already has the category");
    await ours.destroy();
    expect(await blank(CATEGORIES).import(volumes.state.id)).toMatchObject(config(a));
  });

  test("sends its secret with each update, and a client's login changes without detaching it", async () => {
    const volumes = await group({
      iscsi_features: [{ enabled_authentications: "CHAP", target_secret: "twelve-chars" }],
    });
    const client = await make("volume_group_iscsi_client_v2", {
      vg_ext_id: volumes.state.id,
      iscsi_initiator_name: "iqn.a",
    });
    const bodies = [];
    intercept(async (request) => void (request.method === "PUT" && bodies.push(await request.clone().json())));
    await volumes.apply(edited(volumes, { name: "renamed" }));
    const login = { enabled_authentications: "CHAP", client_secret: "another-secret" };
    expect(await writesOf(() => client.apply(edited(client, login)))).toHaveLength(1);
    expect(bodies).toMatchObject([
      { name: "renamed", iscsiFeatures: { enabledAuthentications: "CHAP", targetSecret: "twelve-chars" } },
      { enabledAuthentications: "CHAP", clientSecret: "another-secret" },
    ]);
    expect([await volumes.plan(), await client.plan()]).toMatchObject([{ action: "none" }, { action: "none" }]);

    const withoutLogin = { vg_ext_id: (await group()).state.id, enabled_authentications: "NONE", client_secret: null };
    await expect(make("volume_group_iscsi_client_v2", edited(client, withoutLogin))).rejects.toThrow("login is CHAP");
  });
});

/** One of each resource, with what the vendor's provider would store differently. */
async function estate(name: string) {
  const volumes = await group({ protocol: "ISCSI", disks: [disk(null), disk(null, 2)] });
  const { id } = volumes.state;
  const stored = (each) => ({ ...each, index: 0, description: "", disk_storage_features: [] });
  const ext_id = await newCategory(name);
  const checksum = [{ object_type: "sha256", hex_digest: sha256("a") }];
  return [
    [
      await make("image", { name, source_uri: URL_A }),
      { data_source_reference: [{ kind: "", uuid: "" }], architecture: null },
      1,
    ],
    [await make("image", { name, source_path: file(name, name) }), { project_reference: null }, 1],
    [
      await make("images_v2", { ...fromUrl(URL_A), checksum }),
      { checksum: [{ ...checksum[0], object_type: "" }], source_path: undefined },
    ],
    [volumes, { disks: volumes.config.disks.map(stored), attachment_type: null }],
    [await make("volume_group_disk_v2", { volume_group_ext_id: id, ...disk(5) }), { disk_data_source_reference: [] }],
    [
      await make("volume_group_vm_v2", { volume_group_ext_id: id, vm_ext_id: await newVm(), index: 4 }),
      { id, ext_id: id },
    ],
    [
      await make("volume_group_iscsi_client_v2", { vg_ext_id: id, iscsi_initiator_name: `iqn.${name}` }),
      { ext_id: null },
    ],
    [
      await make(CATEGORIES, { ext_id: id, categories: [{ ext_id }] }),
      { id: `ZXJnb24=:${id}`, categories: [{ ext_id, name: "", uris: [], entity_type: "CATEGORY" }] },
    ],
  ];
}

test("state in the shape of the vendor's provider plans nothing", async () => {
  for (const [{ typeName, state, config }, differences, version] of await estate("inherited")) {
    const heir = provider.resource(typeName);
    await heir.inherit({ ...state, timeouts: undefined, ...differences }, version);
    expect(await heir.plan(config), typeName).toMatchObject({ action: "none" });
  }
});

test("a reply without some of its optional fields never loses or replaces an object", async () => {
  const resources = (await estate("sparse")).map(([driven]) => driven);
  const [{ state: image }, , , { state: volumes }] = resources;
  // Envelopes, ids and what the vendor's documents require.
  const REQUIRED = /^(data|metadata|extId|uuid|kind|\$objectType|url|hexDigest|checksum_\w+|totalAvailableResults)$/;
  let isDropped = () => false;
  intercept(async ({ url, headers }) => {
    if (headers.has("x-whole")) return undefined;
    const reply = await fetch(url, { headers: { authorization: headers.get("authorization"), "x-whole": "1" } });
    const thin = (key, value) => (/^[a-z]/.test(key) && !REQUIRED.test(key) && isDropped() ? undefined : value);
    return Response.json(JSON.parse(await reply.text(), thin));
  });

  for (const choices of fc.sample(fc.array(fc.boolean(), { minLength: 37, maxLength: 53 }), { seed: 7, numRuns: 12 })) {
    let turn = 0;
    isDropped = () => choices[turn++ % choices.length];
    for (const driven of resources) {
      expect((await driven.plan()).action, driven.typeName).toMatch(/none|update/);
    }
    expect(resources[3].state.disks.map(({ ext_id }) => ext_id)).toEqual(volumes.disks.map(({ ext_id }) => ext_id));
    expect(await provider.data("nutanix_image", { image_id: image.id })).toMatchObject({ id: image.id });
    expect((await provider.data("nutanix_storage_containers_v2")).storage_containers).toHaveLength(2);
    expect(
      (await provider.data("nutanix_volume_group_disks_v2", { volume_group_ext_id: volumes.id })).disks,
    ).toHaveLength(3);
  }
});
