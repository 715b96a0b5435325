import { omit } from "../../core/json.ts";
import { conflict, fail } from "../api/errors.ts";
import { computed, editable } from "./attributes.ts";
import * as check from "./checks.ts";
import { invalidInput, rbacInUse } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Standard } from "./model.ts";
import { rulesView } from "./qos-rule.ts";
import { EVERY_PROJECT } from "./rbac-state.ts";
import type { Context, Neutron } from "./state.ts";

export const qosPolicies: Resource = defineKind({
  singular: "policy",
  plural: "policies",
  path: "qos/policies",
  tagPath: "policies",
  extension: "qos",
  admin: "change",
  attributes: {
    name: editable(check.text),
    shared: editable(check.boolean),
    is_default: editable(check.boolean, { extension: "qos-default" }),
    rules: computed(),
  },
  collection: (neutron) => neutron.qosPolicies,
  create({ neutron }, { name = "", shared, is_default = false }, standard) {
    if (is_default) checkOnlyDefault(neutron, standard);
    neutron.rbac.setPublic("qos_policy", standard, shared);
    return neutron.qosPolicies.add({ ...standard, name, is_default });
  },
  update({ neutron }, policy, input) {
    if (input.is_default) checkOnlyDefault(neutron, policy);
    const users = Object.values(usersOfPolicy(neutron, policy.id)).flatMap((rows) => rows.map((row) => row.project_id));
    if (input.shared === false && neutron.rbac.isPublicUsedBy(policy, users)) throw rbacInUse(policy.id, EVERY_PROJECT);
    neutron.rbac.setPublic("qos_policy", policy, input.shared);
    return omit(input, "shared");
  },
  remove({ neutron }, { id }) {
    for (const [kind, [user]] of Object.entries(usersOfPolicy(neutron, id))) {
      if (user) throw conflict(`QoS Policy ${id} is used by ${kind} ${user.id}.`, "QosPolicyInUse");
    }
    for (const rules of Object.values(neutron.qosRules)) {
      for (const rule of rules.where("qos_policy_id", id)) rules.delete(rule);
    }
  },
  view: ({ neutron, caller }, policy) => ({
    shared: neutron.rbac.allows(policy, caller.projectId),
    rules: rulesView(neutron, policy.id),
  }),
  // Neutron loses the body of a request to this path.
  routes: () => ({ "PUT /:id/tags": () => fail(invalidInput("Invalid tags body")) }),
});

export function usersOfPolicy(neutron: Neutron, id: string): Record<string, Standard[]> {
  return {
    port: neutron.ports.where("qos_policy_id", id),
    network: neutron.networks.where("qos_policy_id", id),
    fip: neutron.floatingIps.where("qos_policy_id", id),
    router: neutron.routers.all().filter((router) => router.external_gateway_info?.qos_policy_id === id),
  };
}

function checkOnlyDefault(neutron: Neutron, { id, project_id }: Standard): void {
  if (neutron.qosPolicies.where("project_id", project_id).some((other) => other.is_default && other.id !== id)) {
    throw conflict(`A default QoS policy exists for project ${project_id}.`, "QoSPolicyDefaultAlreadyExists");
  }
}

export function checkQosPolicy({ neutron, caller }: Context, id: string | null | undefined): void {
  if (id) neutron.qosPolicies.find(id, caller);
}
