/** FWaaS v2, with the pending statuses of its agent driver. */
import { conflict, notFound } from "../../api/errors.ts";
import { repr } from "../../api/values.ts";
import { handToAgent } from "../agent.ts";
import { computed, editable } from "../attributes.ts";
import * as check from "../checks.ts";
import { standardFields } from "../collection.ts";
import { defineKind, type Resource } from "../kind.ts";
import { DEVICE_OWNER, type Standard } from "../model.ts";
import type { Context, Neutron } from "../state.ts";
import { RULE_DEFAULTS } from "./rule.ts";
import type { Group } from "./state.ts";
import { defaultObject, refuseWhilePending, reservedName, shared, type Version } from "./version.ts";

const DEFAULTS: Omit<Group, keyof Standard> = {
  name: "",
  shared: false,
  admin_state_up: true,
  status: "INACTIVE",
  ports: [],
  ingress_firewall_policy_id: null,
  egress_firewall_policy_id: null,
};

function policiesOf(group: Group): string[] {
  return [group.ingress_firewall_policy_id, group.egress_firewall_policy_id].filter((id) => id !== null);
}

function statusOf(group: Group): string {
  if (group.ports.length === 0 || policiesOf(group).length === 0) return "INACTIVE";
  return group.admin_state_up ? "ACTIVE" : "DOWN";
}

function groupsWith({ fwaas }: Neutron, policyId: string): Group[] {
  return fwaas.groups.all().filter((group) => policiesOf(group).includes(policyId));
}

function notifyAgent(neutron: Neutron, group: Group): void {
  handToAgent(neutron, neutron.fwaas.groups, group, "PENDING_UPDATE", statusOf);
}

export const v2: Version = {
  number: 2,
  prefix: "fwaas",
  extension: "fwaas_v2",
  book: (neutron) => neutron.fwaas.v2,
  appliersOf: groupsWith,
  reapply(neutron, policyId) {
    for (const group of groupsWith(neutron, policyId)) if (group.ports.length > 0) notifyAgent(neutron, group);
  },
  beforeList: ({ neutron, caller }) => ensureDefaultGroup(neutron, caller.projectId),
};

/** A project's first list or group brings a default group, which lets nothing in and everything out. */
function ensureDefaultGroup({ fwaas }: Neutron, projectId: string | null): void {
  if (!projectId || fwaas.groups.where("project_id", projectId).some(({ name }) => name === "default")) return;
  const standard = (description: string): Standard => ({ ...standardFields(projectId), description });
  function policy(direction: string, action: string, description: string): string {
    const firewall_rules = [4, 6].map((ip_version) => {
      const fields = { ...RULE_DEFAULTS, name: `default ${direction} ipv${ip_version}`, ip_version, action };
      return fwaas.v2.rules.add({ ...standard(`default ${direction} rule for IPv${ip_version}`), ...fields }).id;
    });
    const fields = { name: `default ${direction}`, shared: false, audited: false, firewall_rules };
    return fwaas.v2.policies.add({ ...standard(description), ...fields }).id;
  }
  fwaas.groups.add({
    ...standard("Default firewall group"),
    ...DEFAULTS,
    name: "default",
    ingress_firewall_policy_id: policy("ingress", "deny", "Ingress firewall policy"),
    egress_firewall_policy_id: policy("egress", "allow", "Egress firewall policy"),
  });
}

function checkGroup(context: Context, group: Group): void {
  const { neutron, caller } = context;
  for (const policy of policiesOf(group).map((id) => neutron.fwaas.v2.policies.find(id, caller))) {
    if (policy.shared || policy.project_id === group.project_id) continue;
    throw notFound(
      `Operation cannot be performed since firewall policy ${policy.id} for your project could not be found. ` +
        "Please confirm if the firewall policy exists and is shared.",
      "FirewallPolicyConflict",
    );
  }
  for (const id of group.ports) checkPort(context, group, id);
  const others = neutron.fwaas.groups.all().filter(({ id }) => id !== group.id);
  const taken = group.ports.filter((port) => others.some(({ ports }) => ports.includes(port)));
  if (taken.length === 0) return;
  throw conflict(
    `Port(s) ${repr(taken)} provided already associated with other firewall group(s).`,
    "FirewallGroupPortInUse",
  );
}

/** As with a driver for routers alone. */
function checkPort({ neutron, caller }: Context, group: Group, id: string): void {
  const { project_id, device_owner } = neutron.ports.find(id, caller);
  if (project_id !== group.project_id) {
    const message = `Operation cannot be performed as port ${id} is in an invalid project ${project_id}.`;
    throw conflict(message, "FirewallGroupPortInvalidProject");
  }
  if (device_owner.startsWith("compute:")) {
    throw conflict(`Port ${id} is not supported by firewall driver 'simulator'.`, "FirewallGroupPortNotSupported");
  }
  if (device_owner !== DEVICE_OWNER.routerInterface) {
    throw conflict(`Port ${id} of firewall group is invalid.`, "FirewallGroupPortInvalid");
  }
}

export const groups: Resource = defineKind({
  singular: "firewall_group",
  plural: "firewall_groups",
  path: "fwaas/firewall_groups",
  extension: v2.extension,
  beforeList: v2.beforeList,
  attributes: {
    name: editable(check.text),
    shared,
    admin_state_up: editable(check.boolean),
    ports: editable(check.uniqueList(check.uuid)),
    ingress_firewall_policy_id: editable(check.nullable(check.uuid)),
    egress_firewall_policy_id: editable(check.nullable(check.uuid)),
    status: computed(),
  },
  collection: (neutron) => neutron.fwaas.groups,
  create(context, input, standard) {
    const { neutron } = context;
    const group = { ...standard, ...DEFAULTS, ...input };
    checkGroup(context, group);
    if (group.name === "default") throw reservedName(group.name, "Firewall Group");
    ensureDefaultGroup(neutron, group.project_id);
    neutron.fwaas.groups.add(group);
    if (statusOf(group) === "INACTIVE") return group;
    return handToAgent(neutron, neutron.fwaas.groups, group, "PENDING_CREATE", statusOf);
  },
  update(context, group, input) {
    refuseWhilePending(v2, [group]);
    const next = { ...group, ...input };
    checkGroup(context, next);
    if (input.name === "default") throw reservedName(input.name, "Firewall Group");
    const isLocked = (name: string): boolean => (context.caller.isAdmin ? name === "name" : name !== "ports");
    if (group.name === "default" && Object.keys(input).some(isLocked)) throw defaultObject(group.id);
    if ([group, next].some((version) => statusOf(version) !== "INACTIVE")) notifyAgent(context.neutron, group);
    return input;
  },
  remove({ neutron, caller }, group) {
    if (group.ports.length > 0) throw conflict(`Firewall group ${group.id} is still active.`, "FirewallGroupInUse");
    if (group.name !== "default") return;
    if (!caller.isAdmin)
      throw conflict("Deleting default firewall group not allowed.", "FirewallGroupCannotRemoveDefault");
    const { policies } = neutron.fwaas.v2;
    for (const id of policiesOf(group)) policies.delete(policies.referenced(id));
  },
});
