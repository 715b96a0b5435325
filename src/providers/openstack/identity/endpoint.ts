import { fromWire, string, toWire } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { endpoints, services } from "./api.ts";
import { despiteRaces, keystoneResource } from "./keystone.ts";

const schema = {
  service_id: string("The service.").required(),
  // Under this older name of `region_id`, Keystone makes a region that it lacks.
  endpoint_region: string("The region that it serves. Keystone adds one that it lacks, and keeps it.")
    .required()
    .wire("region"),
  interface: string("Whom it is for.").default("public").oneOf("public", "internal", "admin"),
  url: string("The URL. `%(project_id)s` stands for the client's project.").required(),
  name: string("A name.").optional(),
  service_name: string("The service's name.").computed(),
  service_type: string("The service's type.").computed(),
};

export const endpoint: OpenStackResource = keystoneResource({
  type: "openstack_identity_endpoint_v3",
  description: "A URL of a service in the catalogue.",
  kind: endpoints,
  schema,
  // The service may be renamed in the same apply.
  derived: { service_name: "always", service_type: "always" },

  async create(cloud, { values, save }) {
    const { id } = await despiteRaces(cloud, () => cloud.create(endpoints, toWire(schema, values)));
    save({ id });
  },

  async read(cloud, { state }) {
    const found = await cloud.find(endpoints, state.id);
    if (!found) return null;
    const service = found.service_id ? await cloud.get(services, found.service_id) : undefined;
    return { ...fromWire(schema, found), service_name: service?.name, service_type: service?.type };
  },

  update: (cloud, { prior, values, changed }) =>
    despiteRaces(cloud, () => cloud.update(endpoints, prior.id, toWire(schema, values, changed))),
});
