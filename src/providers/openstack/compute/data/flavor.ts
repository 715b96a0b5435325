import { bool, fromWire, int, map, number, string, toWire } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { flavors } from "../api.ts";
import { extraSpecsOf } from "../flavor.ts";

const schema = {
  id,
  flavor_id: filter(string("The id.")).wire("id"),
  name: filter(string("The name.")),
  description: filter(string("The description.")),
  vcpus: filter(int("The number of processors.")),
  ram: filter(int("The memory in MiB.")),
  min_ram: int("The least memory in MiB.").optional().local(),
  disk: filter(int("The root disk in GiB.")),
  min_disk: int("The smallest root disk in GiB.").optional().local(),
  swap: filter(int("The swap disk in MiB.")),
  rx_tx_factor: filter(number("The bandwidth factor.")).wire("rxtx_factor"),
  is_public: filter(bool("Whether every project may use it.")).wire("os-flavor-access:is_public"),
  extra_specs: map(string(), "Its extra specs.").computed(),
};

export const flavorData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_flavor_v2",
  description: "Finds one flavor.",
  schema,
  async read(cloud, { config }) {
    const candidates = config.flavor_id
      ? [(await cloud.find(flavors, config.flavor_id)) ?? []].flat()
      : await cloud.list(flavors, { query: { is_public: config.is_public ?? "None" } });
    const found = candidates
      .map((flavor) => ({ ...flavor, swap: flavor.swap || 0 }))
      .filter((flavor) => hasValues(flavor, toWire(schema, config)))
      .filter(({ ram, disk }) => ram >= (config.min_ram ?? 0) && disk >= (config.min_disk ?? 0));
    const flavor = onlyMatch(found, flavors.noun, criteriaOf(config));
    return { ...fromWire(schema, flavor), extra_specs: await extraSpecsOf(cloud, flavor) };
  },
});
