import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { nutanixWith } from "../../../src/providers/nutanix/provider.ts";
import { drive } from "../../support/driver.ts";
import { disk, GIB, useVms, VMS } from "./vm-scene.ts";

const GROUPS = "volumes/config/volume-groups";
const CATEGORIES = "prism/config/categories";
const POLICIES = "vmm/ahv/policies/vm-host-affinity-policies";
const [SUBNETS, VPCS, ADDRESSES] = ["subnets", "vpcs", "floating-ips"].map((name) => `networking/config/${name}`);
const IMAGES = "vmm/content/images";
const FORWARDED = "x-test-forwarded";

const { target, site, config, intercept } = useVms();
const quick = nutanixWith({ retryMs: 1 });
const folder = mkdtempSync(join(tmpdir(), "freehold-faults-"));
const ids = { external: "", container: "", group: "", vm: "", categories: [] as string[] };
let provider: Awaited<ReturnType<typeof drive>>;

beforeAll(async () => {
  const { api } = target;
  provider = await drive(quick, target.env);
  writeFileSync(join(folder, "image"), "contents");
  ids.external = (await api.get(SUBNETS)).find(({ name }) => name === "external").extId;
  const containers = await api.get("clustermgmt/config/storage-containers");
  ids.container = containers.find(({ clusterExtId }) => clusterExtId === site.cluster).extId;
  ids.group = (await api.post(GROUPS, { name: "shared", clusterReference: site.cluster })).extId;
  ids.vm = (await api.post(VMS, { name: "vm", cluster: { extId: site.cluster } })).extId;
  for (const value of ["a", "b"]) ids.categories.push((await api.post(CATEGORIES, { key: "Given", value })).extId);
});
afterAll(() => rmSync(folder, { recursive: true }));

const pin = (index: number) => ({ host_affinity: [{ host_ext_ids: [site.hosts[index]] }] });
const volumeDisk = (index: number, gib = 1) => ({
  index,
  disk_size_bytes: gib * GIB,
  disk_data_source_reference: [{ ext_id: ids.container }],
});
const sized = (...sizes: number[]) => sizes.map((disk_size_mib) => ({ disk_size_mib }));
const inGroup = (list: string) => `${GROUPS}/${ids.group}/${list}`;
const described = { description: "edited" };
const renamed = { name: "renamed" };

/** For each type: the lists that gain one entry by its create, its configuration, and an edit if it can be updated. */
const TYPES = {
  virtual_machine_v2: () => [
    [VMS, CATEGORIES, POLICIES],
    config({ disks: [disk(0, 1)], power_state: "ON", ...pin(0) }),
    { disks: [disk(0, 2), disk(1, 1)], nics: [{ network_info: [{ subnet: [{ ext_id: site.subnet }] }] }], ...pin(1) },
  ],
  virtual_machine: () => [
    [VMS, CATEGORIES, POLICIES],
    { name: "vm", cluster_uuid: site.cluster, disk_list: sized(1024), ...pin(0) },
    { disk_list: sized(1024, 2048), nic_list: [{ subnet_uuid: site.subnet }], num_vcpus_per_socket: 2 },
  ],
  category_v2: () => [[CATEGORIES], { key: "New", value: "v" }, described],
  category_key: () => [["v3/categories/list"], { name: "Key" }, described],
  category_value: () => [[CATEGORIES], { name: "Given", value: "c" }, described],
  host_category: () => [["the host's categories"], { host_ext_id: site.hosts[0], category_ext_id: ids.categories[0] }],
  vm_host_affinity_policy_v2: () => [
    [POLICIES],
    { name: "p", vm_categories: [ids.categories[0]], host_categories: [ids.categories[1]] },
    renamed,
  ],
  vm_anti_affinity_policy_v2: () => [
    ["vmm/ahv/policies/vm-anti-affinity-policies"],
    { name: "p", categories: [ids.categories[0]] },
    renamed,
  ],
  subnet: () => [[SUBNETS], { name: "s", subnet_type: "VLAN", cluster_uuid: site.cluster, vlan_id: 7 }, renamed],
  subnet_v2: () => [
    [SUBNETS],
    { name: "s", subnet_type: "VLAN", cluster_reference: site.cluster, network_id: 8 },
    renamed,
  ],
  vpc: () => [[VPCS], { name: "v", external_subnet_reference_uuid: [ids.external] }, renamed],
  vpc_v2: () => [[VPCS], { name: "v", external_subnets: [{ subnet_reference: ids.external }] }, renamed],
  floating_ip: () => [
    [ADDRESSES],
    { external_subnet_reference_uuid: ids.external },
    { external_subnet_reference_uuid: null, external_subnet_reference_name: "external" },
  ],
  floating_ip_v2: () => [[ADDRESSES], { name: "f", external_subnet_reference: ids.external }, renamed],
  image: () => [[IMAGES], { name: "i", source_path: join(folder, "image") }, renamed],
  images_v2: () => [
    [IMAGES],
    { name: "i", type: "DISK_IMAGE", source: [{ url_source: [{ url: "https://images.example/a.qcow2" }] }] },
    renamed,
  ],
  volume_group_v2: () => [
    [GROUPS],
    { name: "g", cluster_reference: site.cluster, disks: [volumeDisk(1)] },
    { ...renamed, disks: [volumeDisk(1, 2), volumeDisk(2)] },
  ],
  volume_group_disk_v2: () => [[inGroup("disks")], { volume_group_ext_id: ids.group, ...volumeDisk(1) }, described],
  volume_group_vm_v2: () => [[inGroup("vm-attachments")], { volume_group_ext_id: ids.group, vm_ext_id: ids.vm }],
  volume_group_iscsi_client_v2: () => [
    [inGroup("external-iscsi-attachments")],
    { vg_ext_id: ids.group, iscsi_initiator_name: "iqn.2026-01.example:a" },
    { enabled_authentications: "CHAP", client_secret: "twelve-letters" },
  ],
  associate_category_to_volume_group_v2: () => [
    [inGroup("category-associations")],
    { ext_id: ids.group, categories: [{ ext_id: ids.categories[0] }] },
    { categories: [{ ext_id: ids.categories[1] }] },
  ],
};

async function sizeOf(list: string): Promise<number> {
  const { api } = target;
  if (list.startsWith("v3/")) return (await api.call("POST", list, {})).entities.length;
  if (list.includes("/")) return (await api.get(list)).length;
  return Object.keys((await api.get(`v3/hosts/${site.hosts[0]}`)).metadata.categories).length;
}

const isList = ({ method, url }: Request) =>
  method === "GET" ? url.includes("%24page") || url.includes("$page") : url.endsWith("/list");

async function forward(request: Request) {
  const headers = [...request.headers].filter(([name]) => !/^(content-length|connection|host)$/.test(name));
  const body = (await request.clone().text()) || undefined;
  await (await fetch(request.url, { method: request.method, headers: [...headers, [FORWARDED, "1"]], body })).text();
}

/** Runs `step` while each of its writes fails the first time that it is sent, and resolves to how many did. */
async function withEachWriteFailing(when: string, step: () => Promise<unknown>) {
  const failed = new Set<string>();
  const stop = intercept(/^(POST|PUT|DELETE)/, async (request) => {
    if (request.headers.has(FORWARDED) || isList(request)) return undefined;
    // A repeat may carry a later version.
    const body = (await request.clone().text()).replace(/"(\w+_version|\w*[uU]pdate_?[tT]ime)":[^,}]*/g, "");
    const write = `${request.method} ${request.url} ${body}`;
    if (failed.has(write)) return undefined;
    failed.add(write);
    if (when === "after") await forward(request);
    return new Response("<html>", { status: [500, 502, 504, 408][failed.size % 4] });
  });
  await step().finally(stop);
  return failed.size;
}

function blank(type: string, from = provider) {
  const driven = from.resource(`nutanix_${type}`);
  onTestFinished(async () => {
    const copy = Object.assign(provider.resource(driven.typeName), { state: driven.state, private: driven.private });
    await copy.destroy();
  });
  return driven;
}

test("every type is covered here", () => {
  const all = quick.definition.resources.map(({ definition }) => definition.type.replace("nutanix_", ""));
  expect(Object.keys(TYPES).toSorted()).toEqual(all.toSorted());
});

describe.each(["before", "after"])("with each write failing once, %s it takes effect", (when) => {
  test.each(Object.keys(TYPES))("%s is made, changed and deleted exactly once", async (type) => {
    const [lists, first, edit] = TYPES[type]();
    const sizes = () => Promise.all(lists.map(sizeOf));
    const before = await sizes();
    const driven = blank(type);
    for (const wanted of edit ? [first, { ...first, ...edit }] : [first]) {
      expect(await withEachWriteFailing(when, () => driven.apply(wanted))).toBeGreaterThan(0);
      expect([await sizes(), (await driven.plan()).action]).toEqual([before.map((size) => size + 1), "none"]);
    }
    if (type === "volume_group_v2") expect(await sizeOf(`${GROUPS}/${driven.state.id}/disks`)).toBe(2);
    expect(await withEachWriteFailing(when, () => driven.destroy())).toBeGreaterThan(0);
    expect(await sizes()).toEqual(before);
  });
});

test.each(["virtual_machine", "virtual_machine_v2"])("identical siblings of %s each find their own", async (type) => {
  const siblings = [blank(type), blank(type), blank(type)];
  const before = await sizeOf(VMS);
  let creates = 0;
  intercept(/^POST .*\/vms$/, async (request) => {
    if (request.headers.has(FORWARDED) || ++creates > siblings.length) return undefined;
    if (creates !== 2) await forward(request);
    return new Response("", { status: 502 });
  });
  const states = await Promise.all(siblings.map((each) => each.apply({ ...TYPES[type]()[1], host_affinity: [] })));
  expect([new Set(states.map(({ id }) => id)).size, await sizeOf(VMS)]).toEqual([3, before + 3]);
});

test("a category that somebody else made meanwhile is named, and not claimed", async () => {
  const stop = intercept(/^POST .*categories$/, async () => {
    stop();
    await target.api.post(CATEGORIES, { key: "Raced", value: "v", description: "theirs" });
    return new Response("", { status: 500 });
  });
  const driven = blank("category_v2");
  await expect(driven.apply({ key: "Raced", value: "v" })).rejects.toThrow(/cannot be shown.*tofu import/s);
  await expect(driven.apply({ key: "Raced", value: "v", description: "theirs" })).rejects.toThrow("already exists");
  expect(driven.state).toBeNull();
});

test.each([
  ["virtual_machine_v2", /^POST .*vms$/],
  ["virtual_machine_v2", /^POST .*categories$/],
  ["virtual_machine_v2", /^POST .*policies$/],
  ["virtual_machine", /^POST .*vms$/],
  ["volume_group_iscsi_client_v2", /attach-iscsi-client$/],
])("Ctrl-C leaves nothing of %s behind, when it comes with the lost reply to %s", async (type, write) => {
  const [lists, wanted] = TYPES[type]();
  const before = await Promise.all(lists.map(sizeOf));
  // Its looks must outlast the simulator's task, as the usual ones outlast Prism's.
  const stopped = await drive(nutanixWith({ retryMs: 30 }), target.env);
  const stop = intercept(write, async (request) => {
    stop();
    stopped.session.stop();
    await forward(request);
    return new Response("", { status: 502 });
  });
  const driven = stopped.resource(`nutanix_${type}`);
  await expect(driven.apply(wanted)).rejects.toThrow("stopped");
  // The engine withholds a tainted object's private state.
  await Object.assign(provider.resource(driven.typeName), { state: driven.state }).destroy();
  expect(await Promise.all(lists.map(sizeOf))).toEqual(before);
});

test.each([
  "virtual_machine_v2",
  "virtual_machine",
  "host_category",
  "volume_group_v2",
  "volume_group_vm_v2",
  "volume_group_iscsi_client_v2",
  "associate_category_to_volume_group_v2",
])("an empty list, a proxy's 404 or a 401 takes nothing from the state of %s", async (type) => {
  const driven = blank(type);
  const state = await driven.apply(TYPES[type]()[1]);

  const emptied = new Set<string>();
  const stop = intercept(/./, (request) => {
    if (!isList(request) || emptied.has(request.url)) return undefined;
    emptied.add(request.url);
    return Response.json({ metadata: { totalAvailableResults: 0, total_matches: 0 } });
  });
  expect(await driven.refresh().finally(stop)).toEqual(state);

  for (const status of [404, 401]) {
    const end = intercept(/./, () => new Response("<html>", { status }));
    await expect(driven.refresh().finally(end)).rejects.toThrow(`status ${status}`);
  }
});

test("an empty list does not make a destroy leave a pin behind", async () => {
  const driven = blank("virtual_machine_v2");
  await driven.apply(config(pin(0)));
  driven.private = new Uint8Array();
  const stop = intercept(/^GET .*categories$/, () => Response.json({ metadata: { totalAvailableResults: 0 } }));
  await expect(driven.destroy().finally(stop)).rejects.toThrow("left it out of a list");
});
