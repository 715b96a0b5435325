import { randomUUID } from "node:crypto";
import { beforeAll } from "vitest";
import { useNutanixSimulator } from "../../support/nutanix-simulator.ts";

export const AHV = "vmm.v4.ahv.config";
export const VMS = "vmm/ahv/config/vms";
export const CATEGORIES = "prism/config/categories";
export const GIB = 2 ** 30;

export const refs = (...objects) => objects.map(({ extId }) => ({ extId }));

export function disk(index: number, backing: object = { diskSizeBytes: GIB }, busType = "SCSI") {
  return { diskAddress: { busType, index }, backingInfo: { $objectType: `${AHV}.VmDisk`, ...backing } };
}

/** A simulator, the ids of its seed, and ways to make things on cluster-a. */
export function useSite(options = {}) {
  const target = useNutanixSimulator(options);
  const site = Object.assign(target, {
    cluster: "",
    otherCluster: "",
    hosts: [],
    foreignHost: "",
    subnet: "",
    image: "",
    vmBody: (fields = {}) => ({ name: "vm", cluster: { extId: site.cluster }, ...fields }),
    category: (key = randomUUID(), value = "yes") => target.api.post(CATEGORIES, { key, value }),
    /** Resolves to the VM's path. */
    vm: async (fields = {}) => `${VMS}/${(await target.api.post(VMS, site.vmBody(fields))).extId}`,
    async tag(hostId: string, mapping: object) {
      const { metadata, spec } = await target.api.get(`v3/hosts/${hostId}`);
      const tagged = { ...metadata, use_categories_mapping: true, categories_mapping: mapping };
      await target.api.put(`v3/hosts/${hostId}`, { metadata: tagged, spec });
    },
  });
  beforeAll(async () => {
    const { api } = target;
    [site.cluster, site.otherCluster] = (await api.get("clustermgmt/config/clusters")).map(({ extId }) => extId);
    const hosts = (await api.get("clustermgmt/config/hosts")).map(({ extId }) => extId);
    [site.hosts, site.foreignHost] = [hosts.slice(0, 3), hosts[3]];
    site.subnet = (await api.get("networking/config/subnets?$filter=name eq 'primary'"))[0].extId;
    site.image = (await api.get("vmm/content/images"))[0].extId;
  });
  return site;
}
