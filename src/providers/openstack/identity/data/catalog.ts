import { bool, fromWire, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, id } from "../../search.ts";
import { endpoints, services } from "../api.ts";
import { description, findAll, matches, name } from "./search.ts";

const serviceSchema = {
  id,
  name,
  type: filter(string("The type, such as `compute`.")),
  enabled: bool("Whether to find an enabled or a disabled one.").default(true),
  description,
};

export const serviceData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_service_v3",
  description: "Finds one service in the catalogue.",
  schema: serviceSchema,
  async read(cloud, { config }) {
    const { name, type, enabled } = config;
    const found = (await findAll(cloud, services, { name, type })).filter((service) => matches(service, { enabled }));
    return fromWire(serviceSchema, onlyMatch(found, services.noun, criteriaOf(config)));
  },
});

const endpointSchema = {
  id,
  name,
  endpoint_region: filter(string("The region that it serves.")).wire("region"),
  interface: string("Whom it is for.").default("public").oneOf("public", "internal", "admin"),
  service_id: filter(string("The service.")),
  service_name: filter(string("The service's name.")),
  service_type: filter(string("The service's type.")),
  url: string("The URL, as it is stored: it may hold `%(project_id)s`.").computed(),
};

export const endpointData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_endpoint_v3",
  description: "Finds one endpoint in the catalogue.",
  schema: endpointSchema,
  async read(cloud, { config }) {
    const { name, endpoint_region, service_id, service_name, service_type } = config;
    const owners = await findAll(cloud, services, { name: service_name, type: service_type });
    const ownerOf = (endpoint: { service_id?: string }) => owners.find(({ id }) => id === endpoint.service_id);
    const listed = await findAll(cloud, endpoints, { service_id, interface: config.interface });
    const found = listed.filter(
      (endpoint) => ownerOf(endpoint) && matches(endpoint, { name, region: endpoint_region }),
    );
    const endpoint = onlyMatch(found, endpoints.noun, criteriaOf(config));
    const owner = ownerOf(endpoint);
    return { ...fromWire(endpointSchema, endpoint), service_name: owner?.name, service_type: owner?.type };
  },
});
