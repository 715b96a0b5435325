import { conflict } from "../api/errors.ts";
import { computed, editable } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { Context } from "./state.ts";

export const qosPolicies: Resource = defineKind({
  singular: "policy",
  plural: "policies",
  path: "qos/policies",
  extension: "qos",
  admin: "change",
  attributes: {
    name: editable(check.text),
    shared: editable(check.boolean),
    rules: computed(),
    is_default: computed(),
  },
  collection: (neutron) => neutron.qosPolicies,
  create: ({ neutron }, input, standard) => neutron.qosPolicies.add({ ...standard, name: "", shared: false, ...input }),
  remove({ neutron }, { id }) {
    const users = {
      network: neutron.networks.where("qos_policy_id", id),
      port: neutron.ports.where("qos_policy_id", id),
      floatingip: neutron.floatingIps.where("qos_policy_id", id),
      router: neutron.routers.all().filter((router) => router.external_gateway_info?.qos_policy_id === id),
    };
    for (const [kind, [user]] of Object.entries(users)) {
      if (user) throw conflict(`QoS Policy ${id} is used by ${kind} ${user.id}.`, "QosPolicyInUse");
    }
  },
  view: () => ({ rules: [], is_default: false }),
});

export function checkQosPolicy({ neutron, caller }: Context, id: string | null | undefined): void {
  if (id) neutron.qosPolicies.find(id, caller);
}
