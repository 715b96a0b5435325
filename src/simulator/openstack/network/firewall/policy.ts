import { isObject, type JsonObject } from "../../../core/json.ts";
import { ApiError, badRequest, conflict } from "../../api/errors.ts";
import { editable } from "../attributes.ts";
import * as check from "../checks.ts";
import { type Action, defineKind, type Resource } from "../kind.ts";
import type { Context } from "../state.ts";
import { ruleInUse } from "./rule.ts";
import type { Policy } from "./state.ts";
import { defaultObject, refuseWhilePending, reservedName, shared, type Version, worded } from "./version.ts";

const RESERVED = ["default ingress", "default egress"];

/** Refuses a policy, as it would be after a change, that lists a rule which it may not. */
function checkRules(version: Version, { neutron, caller }: Context, policy: Policy): void {
  const book = version.book(neutron);
  for (const rule of policy.firewall_rules.map((id) => book.rules.find(id, caller))) {
    const isElsewhere = book.policiesWith(rule.id).some(({ id }) => id !== policy.id);
    if (version.number === 1 && isElsewhere) throw ruleInUse(version, rule.id);
    if (rule.shared) continue;
    if (policy.shared) {
      const message =
        `Operation cannot be performed since firewall policy ${policy.id} could not find the firewall rule ` +
        `${rule.id}. Please confirm if the firewall rule exists and is shared.`;
      throw new ApiError(version.number === 1 ? 409 : 404, message, "FirewallRuleSharingConflict");
    }
    if (rule.project_id !== policy.project_id) {
      const message =
        `Operation cannot be performed since firewall rule ${rule.id} is not shared and belongs to another ` +
        `project ${rule.project_id}.`;
      throw conflict(worded(version, message), "FirewallRuleConflict");
    }
  }
}

function positionOf(version: Version, { id, firewall_rules }: Policy, ruleId: string): number {
  const position = firewall_rules.indexOf(ruleId);
  if (position >= 0) return position;
  const message = `Firewall rule ${ruleId} is not associated with firewall policy ${id}.`;
  throw badRequest(worded(version, message), "FirewallRuleNotAssociatedWithPolicy");
}

/** `edit` returns the new list of rules. The reply is the policy without a wrapper. */
function ruleAction(
  version: Version,
  edit: (policy: Policy, ruleId: string, body: JsonObject) => string[],
): Action<Policy> {
  return (context, policy, body, show) => {
    const { neutron, caller } = context;
    const book = version.book(neutron);
    refuseWhilePending(version, version.appliersOf(neutron, policy.id));
    if (!isObject(body) || body.firewall_rule_id === undefined) {
      throw badRequest("Missing rule info argument for insert/remove rule operation.", "FirewallRuleInfoMissing");
    }
    const firewall_rules = edit(policy, book.rules.find(String(body.firewall_rule_id), caller).id, body);
    checkRules(version, context, { ...policy, firewall_rules });
    book.policies.revise(policy, { firewall_rules, audited: false });
    version.reapply(neutron, policy.id);
    return Object.values(show())[0];
  };
}

function withInserted(version: Version, policy: Policy, ruleId: string, body: JsonObject): string[] {
  if (policy.firewall_rules.includes(ruleId)) {
    if (version.number === 1) throw ruleInUse(version, ruleId);
    throw conflict(
      `Operation cannot be performed since firewall rule ${ruleId} is already associated with firewall policy ${policy.id}.`,
      "FirewallRuleAlreadyAssociated",
    );
  }
  const neighbour = body.insert_before || body.insert_after;
  const position = neighbour ? positionOf(version, policy, String(neighbour)) + (body.insert_before ? 0 : 1) : 0;
  return policy.firewall_rules.toSpliced(position, 0, ruleId);
}

export function policyKind(version: Version): Resource {
  const { book, extension, lacks, beforeList, appliersOf } = version;
  const isDefault = (name: string): boolean => version.number === 2 && RESERVED.includes(name);
  return defineKind({
    singular: "firewall_policy",
    plural: "firewall_policies",
    path: `${version.prefix}/firewall_policies`,
    extension,
    lacks,
    beforeList,
    attributes: {
      name: editable(check.text),
      shared,
      audited: editable(check.boolean),
      firewall_rules: editable(check.uniqueList(check.uuid)),
    },
    collection: (neutron) => book(neutron).policies,
    create(context, input, standard) {
      const policy: Policy = { ...standard, name: "", shared: false, audited: false, firewall_rules: [], ...input };
      if (isDefault(policy.name)) throw reservedName(policy.name, "Firewall Policy");
      checkRules(version, context, policy);
      return book(context.neutron).policies.add(policy);
    },
    update(context, policy, input) {
      refuseWhilePending(version, appliersOf(context.neutron, policy.id));
      if (isDefault(policy.name)) throw defaultObject(policy.id);
      checkRules(version, context, { ...policy, ...input });
      version.reapply(context.neutron, policy.id);
      return { audited: false, ...input };
    },
    remove({ neutron }, { id }) {
      if (appliersOf(neutron, id).length === 0) return;
      throw conflict(worded(version, `Firewall policy ${id} is being used.`), "FirewallPolicyInUse");
    },
    view: ({ neutron }, { id }) =>
      version.number === 1 ? { firewall_list: appliersOf(neutron, id).map(({ id }) => id) } : {},
    actions: {
      insert_rule: ruleAction(version, (policy, ruleId, body) => withInserted(version, policy, ruleId, body)),
      remove_rule: ruleAction(version, (policy, ruleId) =>
        policy.firewall_rules.toSpliced(positionOf(version, policy, ruleId), 1),
      ),
    },
  });
}
