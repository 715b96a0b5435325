/** FWaaS v1, as Ocata served it. */
import { conflict } from "../../api/errors.ts";
import { handToAgent } from "../agent.ts";
import { computed, editable, NEWER_ATTRIBUTES } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import type { Context, Neutron } from "../state.ts";
import type { Firewall } from "./state.ts";
import { refuseWhilePending, type Version } from "./version.ts";

function statusOf({ router_ids, admin_state_up }: Firewall): string {
  if (router_ids.length === 0) return "INACTIVE";
  return admin_state_up ? "ACTIVE" : "DOWN";
}

function firewallsWith({ fwaas }: Neutron, policyId: string): Firewall[] {
  return fwaas.firewalls.where("firewall_policy_id", policyId);
}

function notifyAgent(neutron: Neutron, firewall: Firewall): void {
  handToAgent(neutron, neutron.fwaas.firewalls, firewall, "PENDING_UPDATE", statusOf);
}

export const v1: Version = {
  number: 1,
  prefix: "fw",
  extension: "fwaas",
  lacks: NEWER_ATTRIBUTES,
  book: (neutron) => neutron.fwaas.v1,
  appliersOf: firewallsWith,
  reapply(neutron, policyId) {
    for (const firewall of firewallsWith(neutron, policyId)) notifyAgent(neutron, firewall);
  },
};

function checkFirewall(
  { neutron, caller }: Context,
  id: string,
  { firewall_policy_id, router_ids = [] }: Partial<Firewall>,
): void {
  if (firewall_policy_id) neutron.fwaas.v1.policies.find(firewall_policy_id, caller);
  for (const router of router_ids) neutron.routers.referenced(router);
  const others = neutron.fwaas.firewalls.all().filter((other) => other.id !== id);
  const taken = router_ids.filter((router) => others.some((other) => other.router_ids.includes(router)));
  if (taken.length === 0) return;
  throw conflict(
    `Router(s) ${taken.join(", ")} provided already associated with other Firewall(s).`,
    "FirewallRouterInUse",
  );
}

export const firewalls: Resource = defineKind({
  singular: "firewall",
  plural: "firewalls",
  path: "fw/firewalls",
  extension: v1.extension,
  lacks: v1.lacks,
  attributes: {
    name: editable(check.text),
    admin_state_up: editable(check.boolean),
    firewall_policy_id: editable(check.nullable(check.uuid)),
    router_ids: editable(check.uniqueList(check.uuid), { extension: "fwaasrouterinsertion" }),
    status: computed(),
  },
  collection: (neutron) => neutron.fwaas.firewalls,
  create(context, input, standard) {
    const { neutron } = context;
    const router_ids = neutron.routers.where("project_id", standard.project_id).map(({ id }) => id);
    const defaults = { name: "", admin_state_up: true, firewall_policy_id: null, router_ids, status: "INACTIVE" };
    const firewall: Firewall = { ...standard, ...defaults, ...input };
    checkFirewall(context, firewall.id, firewall);
    neutron.fwaas.firewalls.add(firewall);
    if (firewall.router_ids.length === 0) return firewall;
    return handToAgent(neutron, neutron.fwaas.firewalls, firewall, "PENDING_CREATE", statusOf);
  },
  update(context, firewall, input) {
    refuseWhilePending(v1, [firewall]);
    checkFirewall(context, firewall.id, input);
    if (firewall.router_ids.length > 0 || input.router_ids?.length) notifyAgent(context.neutron, firewall);
    return input;
  },
  lingers: (firewall) => firewall.router_ids.length > 0,
  view: ({ neutron }, { router_ids }) => ({ router_ids: router_ids.filter((id) => neutron.routers.get(id)) }),
});
