import { fromWire, int, string, toWire } from "../../../../sdk/index.ts";
import type { Kind } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";

/** Read without a microversion, since 2.88 drops the sizes. */
const hypervisors: Kind<{ readonly id: number }> = {
  service: "compute",
  noun: "hypervisor",
  path: ["os-hypervisors"],
  listPath: ["os-hypervisors", "detail"],
  plural: "hypervisors",
};

const schema = {
  id,
  hostname: filter(string("Its host name. It may be left out if there is only one.")).wire("hypervisor_hostname"),
  host_ip: string("Its host's address.").computed(),
  type: string("Its driver, such as `QEMU`.").computed().wire("hypervisor_type"),
  state: string("`up` or `down`.").computed(),
  status: string("`enabled` or `disabled`.").computed(),
  vcpus: int("The number of processors.").computed(),
  memory: int("The memory in MiB.").computed().wire("memory_mb"),
  disk: int("The local disk in GiB.").computed().wire("local_gb"),
};

export const hypervisorData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_hypervisor_v2",
  description: "Finds one hypervisor, for an administrator.",
  schema,
  async read(cloud, { config }) {
    const found = (await cloud.list(hypervisors))
      .filter((hypervisor) => hasValues(hypervisor, toWire(schema, config)))
      .map((hypervisor) => ({ ...hypervisor, id: String(hypervisor.id) }));
    return fromWire(schema, onlyMatch(found, hypervisors.noun, criteriaOf(config)));
  },
});
