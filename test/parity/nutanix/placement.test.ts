import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { refs, useSite } from "./site.ts";

const AFFINITY = "vmm/ahv/policies/vm-host-affinity-policies";
const ANTI_AFFINITY = "vmm/ahv/policies/vm-anti-affinity-policies";

const site = useSite();

const hostOf = async (vm: string) => (await site.api.get(vm)).host?.extId;
const running = (...categories) => site.vm({ powerState: "ON", categories: refs(...categories) });

/** A category on the given hosts alone, and the path of a policy that keeps its VMs there. */
async function pinTo(...hostIds: string[]) {
  const category = await site.category();
  for (const id of hostIds) await site.tag(id, { [category.key]: [category.value] });
  const body = { name: "pin", vmCategories: refs(category), hostCategories: refs(category) };
  return { category, policy: `${AFFINITY}/${(await site.api.post(AFFINITY, body)).extId}` };
}

/** For each VM, once none is pending: "Compliant", or the reason why not. */
function compliance(policy: string) {
  return site.api.until(`${policy} to settle`, async () => {
    const states = (await site.api.get(`${policy}/vm-compliance-states`)).map(
      ({ complianceStatus: status }) =>
        /\.(\w+?)(For)?Vm(Host|Anti)/.exec((status.nonComplianceReason ?? status).$objectType)[1],
    );
    return !states.includes("Pending") && states;
  });
}

async function fail(hostId: string) {
  await site.failHost(hostId);
  onTestFinished(() => site.recoverHost(hostId));
}

test("a policy decides where a VM starts, moves a running one, and bars other hosts", async () => {
  const { api, hosts } = site;
  const { category, policy } = await pinTo(hosts[2]);
  const vm = await running(category);
  expect(await hostOf(vm)).toBe(hosts[2]);
  await expect(api.post(`${vm}/$actions/migrate-to-host`, { host: { extId: hosts[0] } })).rejects.toThrow("may not");
  await site.tag(hosts[1], { [category.key]: [category.value] });
  await site.tag(hosts[2], {});
  await api.post(`${policy}/$actions/re-enforce`);
  expect([await compliance(policy), await hostOf(vm)]).toEqual([["Compliant"], hosts[1]]);
  expect(await api.get(policy)).toMatchObject({ numVms: 1, numHosts: 1, numCompliantVms: 1, numNonCompliantVms: 0 });
});

test("a policy without a host in the VM's cluster pins nothing", async () => {
  const { category, policy } = await pinTo(site.foreignHost);
  expect(site.hosts).toContain(await hostOf(await running(category)));
  expect(await compliance(policy)).toEqual(["NoHosts"]);
});

test("the older policy holds a VM, and a legacy pin beats both", async () => {
  const { api, hosts } = site;
  const [older, newer] = [await pinTo(hosts[0]), await pinTo(hosts[1])];
  const vm = await running(newer.category, older.category);
  const { extId } = await api.get(vm);
  expect([await compliance(newer.policy), await hostOf(vm)]).toEqual([["Conflicting"], hosts[0]]);
  await expect(api.pinInElement(extId, [site.foreignHost])).rejects.toThrow("not in the VM's cluster");
  await api.pinInElement(extId, [hosts[2]]);
  await api.until("the move", async () => (await hostOf(vm)) === hosts[2]);
  expect(await compliance(older.policy)).toEqual(["ConflictingLegacy"]);
  const [pin] = (await api.post("v3/vm_host_affinity_legacy_policies/list", {})).entities;
  expect(pin.config).toMatchObject({ vm_reference: { uuid: extId }, host_reference_list: [{ uuid: hosts[2] }] });
  await api.call("DELETE", `v3/vm_host_affinity_legacy_policies/${pin.metadata.uuid}`);
  expect([await compliance(older.policy), await hostOf(vm)]).toEqual([["Compliant"], hosts[0]]);
});

test("when a host fails, each of its VMs restarts where it may, or stays off", async () => {
  const { api, hosts } = site;
  const [single, pair] = [await pinTo(), await pinTo(hosts[2])];
  await site.tag(hosts[0], { [single.category.key]: ["yes"], [pair.category.key]: ["yes"] });
  const [pinned, paired, free] = [await running(single.category), await running(pair.category), await running()];
  for (const vm of [paired, free]) await api.post(`${vm}/$actions/migrate-to-host`, { host: { extId: hosts[0] } });
  await fail(hosts[0]);
  expect([(await api.get(pinned)).powerState, await hostOf(paired)]).toEqual(["OFF", hosts[2]]);
  expect(hosts.slice(1)).toContain(await hostOf(free));
  expect(await compliance(single.policy)).toEqual(["NotEnoughResources"]);
  expect((await api.get("clustermgmt/config/hosts"))[0].hypervisor.acropolisConnectionState).toBe("DISCONNECTED");
  await expect(api.post(`${pinned}/$actions/power-on`)).rejects.toThrow("No host that may run");
  await site.recoverHost(hosts[0]);
  expect([await compliance(single.policy), await hostOf(pinned)]).toEqual([["Compliant"], undefined]);
  await api.post(`${pinned}/$actions/power-on`);
  expect(await hostOf(pinned)).toBe(hosts[0]);
  await expect(site.failHost(randomUUID())).rejects.toThrow("404");
});

test("anti-affinity spreads VMs, and says when hosts are too few", async () => {
  const { api, hosts } = site;
  const category = await site.category();
  const vms = [await running(category), await running(category), await running(category)];
  for (const vm of vms) await api.post(`${vm}/$actions/migrate-to-host`, { host: { extId: hosts[0] } });
  const { extId } = await api.post(ANTI_AFFINITY, { name: "apart", categories: refs(category) });
  const policy = `${ANTI_AFFINITY}/${extId}`;
  expect(await compliance(policy)).toEqual(["Compliant", "Compliant", "Compliant"]);
  expect(new Set(await Promise.all(vms.map(hostOf)))).toEqual(new Set(hosts));
  await fail(hosts[0]);
  expect((await compliance(policy)).sort()).toEqual(["Compliant", "NotEnoughHosts", "NotEnoughHosts"]);
  await site.recoverHost(hosts[0]);
  expect(await compliance(policy)).toEqual(["Compliant", "Compliant", "Compliant"]);
  await api.remove(policy);
  expect(await api.exists(policy)).toBe(false);
});
