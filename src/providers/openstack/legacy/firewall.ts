import { bool, list, set, string, toWire } from "../../../sdk/index.ts";
import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";
import { ownership } from "../firewall/fields.ts";
import { createSettled, removeFully, updateSettled } from "../firewall/pending.ts";
import { policyResource } from "../firewall/policy.ts";
import { ruleResource } from "../firewall/rule.ts";
import { action, protocol } from "../firewall/rule-match.ts";
import * as search from "../networking/data/search.ts";
import { description, name, tenant_id } from "../networking/fields.ts";
import { neutronResource } from "../networking/neutron.ts";
import { filter } from "../search.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { firewalls, v1 } from "./api.ts";
import { writtenTenant } from "./fields.ts";

export const rule: OpenStackResource = ruleResource({
  api: v1,
  type: "openstack_fw_rule_v1",
  description: "A firewall rule, which can be in one policy.",
  schema: { action: action.required(), protocol: protocol.required(), tenant_id: writtenTenant, value_specs },
});

export const policy: OpenStackResource = policyResource({
  api: v1,
  type: "openstack_fw_policy_v1",
  description: "An ordered list of firewall rules.",
  schema: { tenant_id, shared: ownership.shared, value_specs },
});

export const policyData: OpenStackDataSource = search.neutronDataSource({
  type: "openstack_fw_policy_v1",
  description: "Finds one firewall policy.",
  kind: v1.policies,
  schema: {
    policy_id: filter(string("The id.")).wire("id"),
    name: search.name,
    tenant_id: search.tenant_id,
    description: string("The description.").computed(),
    audited: bool("Whether it has been reviewed.").computed(),
    shared: bool("Whether every project may use it.").computed(),
    rules: list(string(), "Its rules, in order.").computed().wire("firewall_rules"),
  },
});

const schema = {
  name,
  description,
  policy_id: string("The policy to apply.").required().wire("firewall_policy_id"),
  admin_state_up: bool("Whether it is switched on.").default(true),
  associated_routers: set(
    string(),
    "The routers that it guards. Unless set, a new firewall takes all of the project's.",
  )
    .optional()
    .computed()
    .wire("router_ids"),
  no_routers: bool("Whether it guards no router at all.").optional().local(),
  tenant_id,
  value_specs,
};

export const firewall: OpenStackResource = neutronResource({
  type: "openstack_fw_firewall_v1",
  description: "A firewall, which applies a policy to routers.",
  kind: firewalls,
  schema,
  conflicts: [["associated_routers", "no_routers"]],

  plan({ config, planned }) {
    if (config.no_routers === true) planned.associated_routers = [];
  },

  async create(cloud, { values, save }) {
    // An empty list must be sent: without one, Neutron takes every router.
    const router_ids = values.no_routers ? [] : (values.associated_routers ?? undefined);
    const body = { ...toWire(schema, values), router_ids, ...expandValueSpecs(values.value_specs) };
    await createSettled(cloud, firewalls, body, save);
  },

  update: (cloud, { prior, values, changed }) =>
    updateSettled(cloud, firewalls, prior.id, toWire(schema, values, changed)),
  delete: (cloud, { state }) => removeFully(cloud, firewalls, state.id),
});
