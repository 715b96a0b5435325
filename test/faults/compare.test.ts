import { expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../src/simulator/index.ts";
import { VMS } from "../support/nutanix-placement.ts";
import { connect as connectNutanix } from "../support/nutanix-simulator.ts";
import { CATEGORIES } from "../support/objects/nutanix-affinity.ts";
import { connect as connectOxide } from "../support/oxide-simulator.ts";
import { login } from "../support/target.ts";
import { violations } from "./compare.ts";
import { EXAMPLES } from "./examples.ts";
import { startProxy } from "./proxy.ts";
import { parseSeeds } from "./seeds.ts";

async function start(cloud: string) {
  const simulator = await startSimulator();
  onTestFinished(() => simulator.close());
  const { env } = simulator;
  const { list } = EXAMPLES.find((example) => example.cloud === cloud);
  const before = await list(env);
  const compare = async (inState: string[], kept: string[] = []) =>
    violations({ before, now: await list(env), held: inState.map((key) => ({ key })), kept });
  return { simulator, env, before, compare };
}

test("the comparison reports each kind of violation", async () => {
  const { env, before, compare } = await start("openstack");
  const api = await login(env);
  const make = async (network) => `networks/${(await api.post("network/networks", { network })).id}`;
  const first = await make({ name: "a" });
  expect(await compare([first], [first])).toEqual([]);
  expect(await compare([], [first])).toEqual([`orphan: ${first} (a)`, `lost from state: ${first}`]);
  expect(await compare([first, first])).toEqual([`duplicate: ${first} in state`]);
  expect(await compare([first, before[0].key])).toEqual([`taken over: ${before[0].key}`]);

  const second = await make({ name: "a", description: "freehold-creating-0123456789abcdef" });
  expect(await compare([first, second])).toEqual(["duplicate: networks a", `marker: ${second} (a)`]);
  await api.remove(`network/${second}`);
  expect(await compare([first, second], [second])).toEqual([`lost from the cloud: ${second}`]);
});

test("an Oxide disk made behind the engine's back is an orphan", async () => {
  const { env, compare } = await start("oxide");
  const disk_backend = { type: "distributed", disk_source: { type: "blank", block_size: 4096 } };
  const disk = { name: "stray", description: "", size: 2 ** 30, disk_backend };
  const { id } = await (await connectOxide(env)).post("disks?project=demo", disk);
  expect(await compare([])).toEqual([`orphan: disks/${id} (stray)`]);
});

test("the parts of a Nutanix pin are orphans unless state has their VM", async () => {
  const { env, compare } = await start("nutanix");
  const api = connectNutanix(env);
  const [{ extId }] = await api.get("clustermgmt/config/clusters");
  const vm = await api.post(VMS, { name: "a", cluster: { extId }, memorySizeBytes: 2 ** 30, numSockets: 1 });
  await api.post(CATEGORIES, { key: `freehold-pin-${vm.extId}`, value: "pinned" });
  expect(await compare([`vms/${vm.extId}`])).toEqual([]);
  expect((await compare([])).map((line) => line.split("/")[0])).toEqual(
    ["vms", "category-keys", "categories"].map((collection) => `orphan: ${collection}`),
  );
});

test("a client that logs in through the proxy stays behind it", async () => {
  const { env } = await start("openstack");
  const proxy = await startProxy(env.OS_AUTH_URL);
  onTestFinished(() => proxy.close());
  const api = await login({ ...env, OS_AUTH_URL: proxy.authUrl });
  proxy.faults.set({
    rules: [
      { kind: "502", count: 1 },
      { kind: "expiry", skip: 2 },
    ],
  });
  const status = async () => (await api.send("GET", "network/networks")).status;
  expect([await status(), await status(), await status()]).toEqual([502, 200, 401]);
});

test("seeds are numbers and ranges", () => {
  expect(parseSeeds("3,10-12")).toEqual([3, 10, 11, 12]);
  for (const text of ["5-1", "all", "1-"]) expect(() => parseSeeds(text)).toThrow("FREEHOLD_SEEDS must be like");
});
