import { bool } from "../../../sdk/index.ts";
import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";
import * as search from "../networking/data/search.ts";
import { description, history, name, project_id, revised, tagged } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { filter } from "../search.ts";
import { value_specs } from "../value-specs.ts";
import { policies } from "./api.ts";

const type = "openstack_networking_qos_policy_v2";
const shared = bool("Whether every project may use it.");
const is_default = bool("Whether its project's new networks get it. A project has one such policy at most.");

export const policy: OpenStackResource = neutronResource({
  type,
  description: "A set of QoS rules that networks, ports and gateways can refer to. Needs an administrator.",
  kind: policies,
  schema: {
    name,
    description,
    shared: shared.default(false),
    is_default: is_default.default(false),
    project_id,
    ...tagged,
    ...history,
    value_specs,
  },
  derived: revised,
});

export const policyData: OpenStackDataSource = search.neutronDataSource({
  type,
  description: "Finds one QoS policy.",
  kind: policies,
  schema: {
    name: search.name,
    description: search.description,
    project_id: search.project_id,
    tags: search.tags,
    shared: filter(shared),
    is_default: filter(is_default),
    all_tags: search.all_tags,
    ...history,
  },
});
