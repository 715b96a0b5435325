import { beforeAll, onTestFinished } from "vitest";
import { drive } from "./driver.ts";
import { useNutanix } from "./nutanix.ts";
import { CATEGORIES, HOST_POLICIES, label, labelsOn } from "./objects/nutanix-affinity.ts";
import { uniqueName } from "./target.ts";

export const VMS = "vmm/ahv/config/vms";

/** All the categories, host affinity policies and hosts' labels that there are. */
export async function placementObjects(api) {
  const hosts = await api.get("clustermgmt/config/hosts");
  return {
    keys: (await api.call("POST", "v3/categories/list", { kind: "category", length: 500 })).entities.map(
      ({ name }) => name,
    ),
    categories: (await api.get(CATEGORIES)).map(({ extId }) => extId),
    policies: (await api.get(HOST_POLICIES)).map(({ extId }) => extId),
    labels: await Promise.all(hosts.map(({ extId }) => labelsOn(api, extId))),
  };
}

/** A simulator for in-process tests of placement. `hosts` are those of `cluster`; `foreignHost` is another's. */
export function usePlacement() {
  const target = useNutanix();
  const site = { cluster: "", hosts: [] as string[], foreignHost: "" };
  let provider: Awaited<ReturnType<typeof drive>>;

  beforeAll(async () => {
    provider = await drive(target.provider, target.env);
    const hosts = await target.api.get("clustermgmt/config/hosts");
    site.cluster = hosts[0].cluster.uuid;
    site.hosts = hosts.filter(({ cluster }) => cluster.uuid === site.cluster).map(({ extId }) => extId);
    site.foreignHost = hosts.find(({ cluster }) => cluster.uuid !== site.cluster).extId;
  });

  const resource = (type: string) => provider.resource(`nutanix_${type}`);
  const category = (key = uniqueName(), value = "yes") => target.api.post(CATEGORIES, { key, value });

  return {
    target,
    site,
    resource,
    category,
    data: (type: string, config = {}) => provider.data(`nutanix_${type}`, config),
    async make(type: string, config: object) {
      const driven = resource(type);
      await driven.apply(config);
      return driven;
    },
    /** A running VM, made through the API. */
    async vm(categoryIds: string[]) {
      const categories = categoryIds.map((extId) => ({ extId }));
      const body = { name: uniqueName(), cluster: { extId: site.cluster }, memorySizeBytes: 2 ** 30, numSockets: 1 };
      const { extId } = await target.api.post(VMS, { ...body, categories });
      await target.api.post(`${VMS}/${extId}/$actions/power-on`);
      return extId;
    },
    /** Someone else's policy, which pins the VMs of the category that it returns. */
    async policyFor(hostId: string) {
      const made = await category();
      await label(target.api, hostId, made.key, [made.value]);
      const side = [{ extId: made.extId }];
      const policy = await target.api.post(HOST_POLICIES, { name: made.key, vmCategories: side, hostCategories: side });
      return { category: made, policy };
    },
    async failHost(id: string) {
      await target.failHost(id);
      onTestFinished(() => target.recoverHost(id));
    },
    /** Until the test ends, or the returned function is called. Requests are written "METHOD /path". */
    intercept(pattern: RegExp, handler: (request: Request) => unknown) {
      const stop = target.simulator.intercept((request) =>
        pattern.test(`${request.method} ${new URL(request.url).pathname}`) ? handler(request) : undefined,
      );
      onTestFinished(stop);
      return stop;
    },
  };
}

export const refusal = (status = 400) =>
  Response.json({ data: { error: [{ code: "VMM-1", message: "Refused by the test." }] } }, { status });
