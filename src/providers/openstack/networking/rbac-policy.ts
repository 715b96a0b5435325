import { string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { OpenStackResource } from "../declare.ts";
import { rbacPolicies } from "./api.ts";
import { createKeyed } from "./keyed.ts";
import { neutronResource } from "./neutron.ts";

const schema = {
  object_type: string("What is shared.")
    .required()
    .replaces()
    .oneOf("address_group", "address_scope", "bgpvpn", "network", "qos_policy", "security_group", "subnetpool"),
  object_id: string("Its id.").required().replaces(),
  action: string("How it may be used. Only a network can be external.")
    .required()
    .replaces()
    .oneOf("access_as_shared", "access_as_external"),
  target_tenant: string("The id of the project that may use it. An administrator can write `*` for all.")
    .required()
    .check(isNotEmpty),
  project_id: string("The project that owns this policy.").computed(),
};

export const rbacPolicy: OpenStackResource = neutronResource({
  type: "openstack_networking_rbac_policy_v2",
  description: "Lets another project use a network, security group or other Neutron object.",
  kind: rbacPolicies,
  schema,
  async create(cloud, { values, save }) {
    const query = { object_type: values.object_type, object_id: values.object_id };
    const key = ["object_id", "action", "target_tenant"];
    save({ id: await createKeyed(cloud, { kind: rbacPolicies, key, query }, toWire(schema, values)) });
  },
});
