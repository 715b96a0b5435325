// Each `run()` is a provider of its own, as each command of the engine has.
import { beforeAll, describe, expect, test } from "vitest";
import { nutanixWith } from "../../../src/providers/nutanix/provider.ts";
import { drive } from "../../support/driver.ts";
import { copyOf, disk, TYPE, useVms, VMS } from "./vm-scene.ts";

const MISSING = ["1", "2", "3"].map((digit) => `11111111-2222-4333-8444-55555555555${digit}`);

const { target, site, config, resource, intercept } = useVms();
const quick = nutanixWith({ retryMs: 1 });
const run = (FREEHOLD_SHARING = "on") => drive(quick, { ...target.env, FREEHOLD_SHARING });
const copyIn = (provider, { typeName, state, private: kept }) =>
  Object.assign(provider.resource(typeName), { state, private: kept });

/** How often `work` sends each request, named by its path's last words. */
async function requestsOf(work: () => Promise<unknown>) {
  const start = target.simulator.requests.length;
  await work();
  const counts = {};
  for (const { path } of target.simulator.requests.slice(start).filter(({ method }) => method !== "OPTIONS")) {
    const [name] = /[\w-]+(\/ID|\/list)?$/.exec(path.split("?")[0].replace(/[\da-f-]{36}/g, "ID"));
    counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

describe("a refresh of pinned VMs", () => {
  const vms = [];
  beforeAll(async () => {
    vms.push(...Array.from({ length: 10 }, resource));
    const wanted = config({ power_state: "OFF", host_affinity: [{ host_ext_ids: [site.hosts[0]] }] });
    for (const vm of vms) await vm.apply(wanted);
  });
  async function refresh(provider, some = vms) {
    const states = [];
    for (const vm of some) states.push(await copyIn(provider, vm).refresh());
    return states;
  }

  test("reads four of each kind singly and the rest from one list, and gives the same state", async () => {
    const states = {};
    const countsWith = (sharing: string) =>
      requestsOf(async () => (states[sharing] = await refresh(await run(sharing))));
    const singles = (count: number) => ({ "categories/ID": count, "vm-host-affinity-policies/ID": count });
    const lists = { vms: 1, categories: 1, "vm-host-affinity-policies": 1 };
    expect(await countsWith("on")).toEqual({ ...singles(4), ...lists, "vms/ID": 4, "hosts/list": 1, hosts: 1 });
    expect(await countsWith("off")).toEqual({ ...singles(10), "vms/ID": 30, "hosts/list": 10, hosts: 10 });
    expect(states.on).toEqual(states.off);
  });

  test("asks for each VM that the list lacks", async () => {
    intercept(/^GET .*\/vms$/, () => Response.json({ metadata: { totalAvailableResults: 0 } }));
    expect(await refresh(await run())).toEqual(vms.map(({ state }) => state));
  });

  test("sees the run's own writes, and a data source reads afresh", async () => {
    const provider = await run();
    await refresh(provider);
    const [theirs, ours] = vms.slice(-2);
    const path = `${VMS}/${theirs.state.id}`;
    await target.api.put(path, { ...(await target.api.get(path)), name: "theirs" });
    expect((await provider.data(TYPE, { ext_id: theirs.state.id })).name).toBe("theirs");
    const copy = copyIn(provider, ours);
    await copy.apply({ ...ours.config, name: "ours" });
    expect((await copy.refresh()).name).toBe("ours");
  });
});

const CONFIGS = {
  [TYPE]: ([cluster, image, subnet]: string[]) => ({
    name: "vm",
    power_state: "OFF",
    cluster: [{ ext_id: cluster }],
    disks: [disk(0, 1, copyOf(image))],
    nics: [{ network_info: [{ subnet: [{ ext_id: subnet }] }] }],
  }),
  nutanix_virtual_machine: ([cluster_uuid, uuid, subnet_uuid]: string[]) => ({
    name: "vm",
    power_state: "OFF",
    cluster_uuid,
    disk_list: [{ data_source_reference: { kind: "image", uuid } }],
    nic_list: [{ subnet_uuid }],
  }),
};

describe.each(Object.entries(CONFIGS))("the plan of %s", (type, configOf) => {
  const present = () => [site.cluster, site.image, site.subnet];
  const warningsOf = async (driven, ids: string[]) => (await driven.plan(configOf(ids))).warnings;

  test("warns of each thing that is missing", async () => {
    expect(await warningsOf((await run()).resource(type), MISSING)).toEqual(
      ["cluster", "image", "subnet"].map((noun, index) =>
        expect.stringMatching(`no ${noun} "${MISSING[index]}".*will fail`),
      ),
    );
  });

  test("looks each thing up once for all VMs", async () => {
    const provider = await run();
    const wanted = { ...configOf(present()), host_affinity: [{ host_ext_ids: [site.hosts[0]] }] };
    const counts = await requestsOf(async () => {
      const plans = await Promise.all([1, 2, 3].map(() => provider.resource(type).plan(wanted)));
      expect(plans.flatMap(({ warnings }) => warnings)).toEqual([]);
    });
    expect(counts).toEqual({ "clusters/ID": 1, "images/ID": 1, "subnets/ID": 1, hosts: 1 });
  });

  test("says when the old VM would go first, and asks nothing for a VM that stays", async () => {
    const vm = site.provider.resource(type);
    await vm.apply(configOf(present()));
    expect(Object.keys(await requestsOf(() => vm.plan())).join()).not.toMatch(/images|subnets|clusters/);
    const replacing = type === TYPE ? [site.cluster, MISSING[1], site.subnet] : [MISSING[0], site.image, site.subnet];
    expect(await warningsOf(vm, replacing)).toContainEqual(expect.stringMatching(/not rebuilt.*destroys the old VM/));
  });

  test.each([403, 404, 500])("is silent where the answer is a bare %i", async (status) => {
    intercept(/images|subnets|clusters/, () => new Response("<html>", { status }));
    expect(await warningsOf((await run()).resource(type), MISSING)).toEqual([]);
  });
});
