import { owns } from "../api/call.ts";
import { badRequest, conflict, fail } from "../api/errors.ts";
import { repr } from "../api/values.ts";
import { needed, OPTIONAL_ATTRIBUTES, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { disallowed, invalidInput, rbacInUse } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { RbacAction, RbacPolicy, Standard } from "./model.ts";
import { usersOfPolicy } from "./qos-policy.ts";
import { EVERY_PROJECT } from "./rbac-state.ts";
import type { Context, Neutron } from "./state.ts";
import { checkScopeShared } from "./subnet-pool.ts";

interface Shareable {
  objects(neutron: Neutron): { get(id: string): Standard | undefined; referenced(id: string): Standard };
  /** The objects that need their project to have access to this one. */
  users(neutron: Neutron, id: string, action: RbacAction): readonly Standard[];
}

const SHAREABLE: ReadonlyMap<string, Shareable> = new Map(
  Object.entries<Shareable>({
    network: {
      objects: (neutron) => neutron.networks,
      users: (neutron, id, action) =>
        action === "access_as_shared"
          ? neutron.ports.where("network_id", id)
          : neutron.routers.all().filter((router) => router.external_gateway_info?.port.network_id === id),
    },
    qos_policy: {
      objects: (neutron) => neutron.qosPolicies,
      users: (neutron, id) => Object.values(usersOfPolicy(neutron, id)).flat(),
    },
    security_group: {
      objects: (neutron) => neutron.securityGroups,
      users: (neutron, id) => neutron.ports.all().filter((port) => port.security_groups.includes(id)),
    },
    address_scope: {
      objects: (neutron) => neutron.addressScopes,
      users: (neutron, id) => neutron.subnetPools.where("address_scope_id", id),
    },
    subnetpool: {
      objects: (neutron) => neutron.subnetPools,
      users: (neutron, id) => neutron.subnets.where("subnetpool_id", id),
    },
    address_group: {
      objects: (neutron) => neutron.addressGroups,
      users: (neutron, id) => neutron.rules.where("remote_address_group_id", id),
    },
  }),
);

export const rbacPolicies: Resource = defineKind({
  singular: "rbac_policy",
  plural: "rbac_policies",
  extension: "rbac-policies",
  lacks: OPTIONAL_ATTRIBUTES,
  attributes: {
    object_type: required(check.text),
    object_id: required(check.uuid),
    action: required(check.text),
    target_tenant: needed(check.text),
  },
  collection: (neutron) => neutron.rbac,
  create(context, input, standard) {
    const { neutron, caller } = context;
    const { objects } = shareable(input.object_type);
    checkTarget(context, "create", input.target_tenant);
    const object = objects(neutron).get(input.object_id);
    if (!object || !owns(caller, object.project_id)) {
      throw invalidInput("Only admins can manipulate policies on objects they do not own");
    }
    const policy = { ...standard, ...input, action: actionOf(input) };
    const pool = neutron.subnetPools.get(object.id);
    if (pool) checkScopeShared(neutron, pool, policy.target_tenant);
    checkUnique(neutron, policy);
    markNetwork(neutron, policy, [...siblingsOf(neutron, policy), policy]);
    return neutron.rbac.add(policy);
  },
  update(context, policy, input) {
    const { neutron } = context;
    const next = { ...policy, ...input };
    checkTarget(context, "update", input.target_tenant);
    checkUnique(neutron, next);
    const after = [...siblingsOf(neutron, policy), next];
    checkUnneeded(neutron, policy, after);
    markNetwork(neutron, policy, after);
    return input;
  },
  remove({ neutron }, policy) {
    const after = siblingsOf(neutron, policy);
    checkUnneeded(neutron, policy, after);
    markNetwork(neutron, policy, after);
  },
});

function shareable(type: string): Shareable {
  return SHAREABLE.get(type) ?? fail(invalidInput(`'${type}' is not a valid RBAC object type`));
}

function actionOf({ object_type, action }: { object_type: string; action: string }): RbacAction {
  const valid: RbacAction[] =
    object_type === "network" ? ["access_as_shared", "access_as_external"] : ["access_as_shared"];
  const message = `Invalid action '${action}' for object type '${object_type}'. Valid actions: ${repr(valid)}`;
  return valid.find((each) => each === action) ?? fail(badRequest(message, "InvalidActionForType"));
}

function checkTarget({ caller }: Context, verb: string, target: string | undefined): void {
  if (target === EVERY_PROJECT && !caller.isAdmin) throw disallowed(`${verb}_rbac_policy`, "target_tenant");
}

function objectOf(neutron: Neutron, { object_type, object_id }: RbacPolicy): Standard {
  return shareable(object_type).objects(neutron).referenced(object_id);
}

/** The other policies that grant the same access to the same object. */
function siblingsOf(neutron: Neutron, policy: RbacPolicy): RbacPolicy[] {
  return neutron.rbac.on(objectOf(neutron, policy), policy.action).filter(({ id }) => id !== policy.id);
}

function checkUnique(neutron: Neutron, policy: RbacPolicy): void {
  if (siblingsOf(neutron, policy).some(({ target_tenant }) => target_tenant === policy.target_tenant)) {
    throw conflict("An RBAC policy already exists with those values.", "DuplicateRbacPolicy");
  }
}

/** Refuses to take access from a project that makes use of it, unless one of the policies left `after` grants it too. */
function checkUnneeded(neutron: Neutron, policy: RbacPolicy, after: readonly RbacPolicy[]): void {
  const covers = ({ target_tenant }: RbacPolicy, project: string): boolean =>
    target_tenant === EVERY_PROJECT || target_tenant === project;
  const owner = objectOf(neutron, policy).project_id;
  const isCutOff = ({ project_id }: Standard): boolean =>
    project_id !== "" &&
    project_id !== owner &&
    covers(policy, project_id) &&
    !after.some((other) => covers(other, project_id));
  if (!shareable(policy.object_type).users(neutron, policy.object_id, policy.action).some(isCutOff)) return;
  throw rbacInUse(policy.object_id, policy.target_tenant);
}

/** A network's flags follow its policies. */
function markNetwork(neutron: Neutron, { object_id, action }: RbacPolicy, after: readonly RbacPolicy[]): void {
  const network = neutron.networks.get(object_id);
  if (!network) return;
  const shared = after.some(({ target_tenant }) => target_tenant === EVERY_PROJECT);
  neutron.networks.revise(
    network,
    action === "access_as_shared" ? { shared } : { "router:external": after.length > 0 },
  );
}
