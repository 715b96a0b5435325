import { pick } from "../../core/json.ts";
import { conflict } from "../api/errors.ts";
import { type Attributes, editable, needed, OPTIONAL_ATTRIBUTES } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { QosRule, QosRuleType } from "./model.ts";
import type { Neutron } from "./state.ts";

const DSCP_MARKS = [0, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 44, 46, 48, 56];
const kilobits = check.range(0, 2 ** 31 - 1);
const direction = editable(check.oneOf("ingress", "egress"));

export const qosRules: readonly Resource[] = [
  ruleKind(
    "bandwidth_limit",
    { max_kbps: needed(kilobits), max_burst_kbps: editable(kilobits), direction },
    { max_burst_kbps: 0, direction: "egress" },
  ),
  ruleKind("dscp_marking", { dscp_mark: needed(check.oneOf(...DSCP_MARKS)) }, {}),
  ruleKind("minimum_bandwidth", { min_kbps: needed(kilobits), direction }, { direction: "egress" }),
];

function ruleKind(type: QosRuleType, attributes: Attributes, defaults: Partial<QosRule>): Resource {
  function revisePolicy(neutron: Neutron, rule: QosRule): void {
    neutron.qosPolicies.revise(neutron.qosPolicies.referenced(rule.qos_policy_id));
  }

  return defineKind({
    singular: `${type}_rule`,
    plural: `${type}_rules`,
    path: `qos/policies/:parent/${type}_rules`,
    parent: { field: "qos_policy_id", collection: (neutron) => neutron.qosPolicies },
    extension: "qos",
    admin: "change",
    lacks: [...OPTIONAL_ATTRIBUTES, "project_id", "tenant_id"],
    attributes,
    collection: (neutron) => neutron.qosRules[type],
    create({ neutron }, input, standard, qos_policy_id) {
      const rule = { ...standard, qos_policy_id, ...defaults, ...input };
      checkBandwidths(neutron, qos_policy_id, rule);
      checkUnique(neutron, type, rule);
      revisePolicy(neutron, rule);
      return neutron.qosRules[type].add(rule);
    },
    update({ neutron }, rule, input) {
      checkBandwidths(neutron, rule.qos_policy_id, input);
      checkUnique(neutron, type, { ...rule, ...input });
      revisePolicy(neutron, rule);
      return input;
    },
    remove: ({ neutron }, rule) => revisePolicy(neutron, rule),
    view: () => ({ qos_policy_id: undefined }),
  });
}

/** A policy's rules, as it shows them. */
export function rulesView(neutron: Neutron, policyId: string): object[] {
  const fields = ["id", "qos_policy_id", "direction", "max_kbps", "max_burst_kbps", "min_kbps", "dscp_mark"] as const;
  return Object.entries(neutron.qosRules).flatMap(([type, rules]) =>
    rules.where("qos_policy_id", policyId).map((rule) => ({ ...pick(rule, ...fields), type })),
  );
}

/** A guarantee may not exceed a limit. A request that names no direction is held against the rules of both. */
function checkBandwidths(
  neutron: Neutron,
  policyId: string,
  { direction, min_kbps, max_kbps }: Partial<QosRule>,
): void {
  for (const type of ["minimum_bandwidth", "bandwidth_limit"] as const) {
    for (const other of neutron.qosRules[type].where("qos_policy_id", policyId)) {
      const [least = 0, most = Number.POSITIVE_INFINITY] =
        type === "bandwidth_limit" ? [min_kbps, other.max_kbps] : [other.min_kbps, max_kbps];
      if (least <= most || (direction && direction !== other.direction)) continue;
      throw conflict(
        `Unable to add the rule with value ${min_kbps ?? max_kbps} to the policy ${policyId} as the existing rule ` +
          `of type ${type} has value ${other.min_kbps ?? other.max_kbps}.`,
        "QoSRuleParameterConflict",
      );
    }
  }
}

function checkUnique(neutron: Neutron, type: QosRuleType, { id, qos_policy_id, direction }: QosRule): void {
  const siblings = neutron.qosRules[type].where("qos_policy_id", qos_policy_id);
  const twin = siblings.find((other) => other.id !== id && other.direction === direction);
  if (!twin) return;
  const message = `Rule ${type} conflicts with rule ${twin.id} which already exists in QoS Policy ${qos_policy_id}.`;
  throw conflict(message, "QoSRulesConflict");
}
