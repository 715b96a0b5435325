import { beforeAll, onTestFinished } from "vitest";
import { drive } from "../../support/driver.ts";
import { useNutanix } from "../../support/nutanix.ts";

export const GIB = 2 ** 30;
export const TYPE = "nutanix_virtual_machine_v2";
export const VMS = "vmm/ahv/config/vms";

export const address = (index: number, bus_type = "SCSI") => [{ bus_type, index }];
export const copyOf = (image_ext_id) => ({ data_source: [{ reference: [{ image_reference: [{ image_ext_id }] }] }] });

/** Without an index, it has no address. */
export const disk = (index: number | null, gib: number, more = {}) => ({
  disk_address: index === null ? [] : address(index),
  backing_info: [{ vm_disk: [{ disk_size_bytes: gib * GIB, ...more }] }],
});

export const cloudInit = (text: string) => ({
  guest_customization: [
    { config: [{ cloud_init: [{ cloud_init_script: [{ user_data: [{ value: btoa(text) }] }] }] }] },
  ],
});

export function useVms(options = {}) {
  const target = useNutanix(options);
  const site = { cluster: "", hosts: [] as string[], image: "", subnet: "", provider: undefined };
  beforeAll(async () => {
    const named = async (path, name) => (await target.api.get(path)).find((each) => each.name === name).extId;
    site.provider = await drive(target.provider, target.env);
    site.cluster = await named("clustermgmt/config/clusters", "cluster-a");
    site.image = await named("vmm/content/images", "tiny");
    site.subnet = await named("networking/config/subnets", "primary");
    const hosts = await target.api.get("clustermgmt/config/hosts");
    site.hosts = hosts.filter(({ cluster }) => cluster.uuid === site.cluster).map(({ extId }) => extId);
  });

  const config = (more = {}) => ({ name: "vm", cluster: [{ ext_id: site.cluster }], ...more });
  const resource = () => site.provider.resource(TYPE);
  return {
    target,
    site,
    config,
    resource,
    cloud: (vm) => target.api.get(`${VMS}/${vm.state.id}`),
    async make(more = {}) {
      const vm = resource();
      onTestFinished(() => vm.destroy());
      await vm.apply(config(more));
      return vm;
    },
    /** The writes that `act` causes, as "METHOD last-segment". */
    async writesOf(act) {
      const sent = target.simulator.requests.length;
      await act();
      const writes = target.simulator.requests.slice(sent).filter(({ method }) => !/GET|OPTIONS/.test(method));
      return writes.map(
        ({ method, path }) =>
          `${method} ${path
            .replaceAll(/\/[\da-f-]{36}/g, "")
            .split("/")
            .at(-1)}`,
      );
    },
    /** Until the test ends, or the returned function is called. */
    intercept(pattern: RegExp, handler) {
      const stop = target.simulator.intercept((request) =>
        pattern.test(`${request.method} ${new URL(request.url).pathname}`) ? handler(request) : undefined,
      );
      onTestFinished(stop);
      return stop;
    },
  };
}
