import { fromWire, int, set, string, toWire } from "../../../../sdk/index.ts";
import type { Query } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { securityServicesOf, shareNetworks } from "../api.ts";

const schema = {
  id,
  name: filter(string("The name.")),
  description: filter(string("The description.")),
  neutron_net_id: filter(string("The network.")),
  neutron_subnet_id: filter(string("The subnet.")),
  network_type: filter(string("The network's type, such as `vlan`.")),
  segmentation_id: filter(int("The network's VLAN or tunnel id.")),
  ip_version: filter(int("The subnet's address family.")),
  security_service_id: string("A security service that it must have.").optional().local(),
  security_service_ids: set(string(), "All its security services.").computed().local(),
  project_id: string("The project that owns it.").computed(),
  cidr: string("The subnet's range.").computed(),
};

export const shareNetworkData: OpenStackDataSource = openstackDataSource({
  type: "openstack_sharedfilesystem_sharenetwork_v2",
  description: "Finds one share network.",
  schema,
  async read(cloud, { config }) {
    const plain = toWire(schema, config) as Query;
    const query = { ...plain, security_service_id: config.security_service_id || null };
    const found = (await cloud.list(shareNetworks, { query })).filter((network) => hasValues(network, plain));
    const network = onlyMatch(found, shareNetworks.noun, criteriaOf(config));
    const services = await securityServicesOf(cloud, network.id);
    return { ...fromWire(schema, network), security_service_ids: services.map((service) => service.id) };
  },
});
