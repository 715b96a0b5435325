import { bool, string } from "../../../sdk/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { endpoints, services } from "./api.ts";
import { description } from "./fields.ts";
import { keystoneResource, refuseIfAny } from "./keystone.ts";

export const service: OpenStackResource = keystoneResource({
  type: "openstack_identity_service_v3",
  description: "A service in the catalogue.",
  kind: services,
  schema: {
    name: string("A name, such as `nova`.").required(),
    type: string("What clients look it up by, such as `compute`.").required(),
    description,
    enabled: bool("Whether the catalogue lists it.").default(true),
  },
  async delete(cloud, { state }) {
    await refuseIfAny(cloud, endpoints, { service_id: state.id }, "Delete them first.");
    await cloud.remove(services, state.id);
  },
});
