// The mould of the rule types, which differ only in their fields.
import { fromWire, type Schema, string, toWire, type Values } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import {
  type OpenStackDataSource,
  type OpenStackResource,
  openstackDataSource,
  openstackResource,
} from "../declare.ts";
import { onlyMatch } from "../errors.ts";
import { createKeyed, splitId } from "../networking/keyed.ts";
import { criteriaOf, hasValues } from "../search.ts";
import { type RuleType, rulesOf } from "./api.ts";

/** A guarantee may not exceed a limit, and the other rule of the two may be changing in the same apply. */
const CONFLICT_PATIENCE_MS = 10_000;

const qos_policy_id = string("The policy.").required().check(isNotEmpty);

const typeNameOf = ({ name }: RuleType): string => `openstack_networking_qos_${name}_rule_v2`;
const partsOf = (id: string): [string, string] => splitId(id, "QOS_POLICY_ID/RULE_ID");

// To the compiler a rule's own fields have no names, so they are reached through `fields`.
const unnamed = (fields: Schema): Record<never, never> => fields;

export function ruleResource(ruleType: RuleType, description: string, fields: Schema): OpenStackResource {
  const encode = (values: Values<Schema>): Record<string, unknown> => toWire(fields, values);
  return openstackResource({
    type: typeNameOf(ruleType),
    description,
    schema: { qos_policy_id: qos_policy_id.replaces(), ...unnamed(fields) },

    async create(cloud, { values, save }) {
      const importIdOf = (id: string): string => `${values.qos_policy_id}/${id}`;
      // A policy has one rule of a type for each direction.
      const key = "direction" in fields ? ["direction"] : [];
      const keyed = { kind: rulesOf(ruleType, values.qos_policy_id), key, importIdOf };
      save({ id: importIdOf(await onceCompatible(cloud, () => createKeyed(cloud, keyed, encode(values)))) });
    },

    async read(cloud, { state }) {
      const [policyId, id] = partsOf(state.id);
      const rule = await cloud.find(rulesOf(ruleType, policyId), id);
      return rule ? { ...fromWire(fields, rule), qos_policy_id: policyId } : null;
    },

    update(cloud, { prior, values }) {
      const [policyId, id] = partsOf(prior.id);
      // All fields are sent, as Neutron holds a request without a direction against the rules of both.
      return onceCompatible(cloud, () => cloud.update(rulesOf(ruleType, policyId), id, encode(values)));
    },

    delete(cloud, { state }) {
      const [policyId, id] = partsOf(state.id);
      return cloud.remove(rulesOf(ruleType, policyId), id);
    },

    import: (id) => ({ qos_policy_id: partsOf(id)[0] }),
  });
}

export function ruleDataSource(ruleType: RuleType, filters: Schema): OpenStackDataSource {
  return openstackDataSource({
    type: typeNameOf(ruleType),
    description: `Finds one ${ruleType.noun} of a QoS policy.`,
    schema: {
      id: string("The ids of the policy and the rule, with a slash between them.").computed(),
      qos_policy_id,
      ...unnamed(filters),
    },
    async read(cloud, { config }) {
      const rules = await cloud.list(rulesOf(ruleType, config.qos_policy_id));
      // Modules pass 0 to mean "no opinion", and a policy's only DSCP rule needs no filter.
      const wanted = Object.fromEntries(Object.entries(toWire(filters, config)).filter(([, value]) => value !== 0));
      const rule = onlyMatch(
        rules.filter((found) => hasValues(found, wanted)),
        ruleType.noun,
        criteriaOf(config),
      );
      return { ...fromWire(filters, rule), id: `${config.qos_policy_id}/${rule.id}` };
    },
  });
}

function onceCompatible<T>(cloud: Cloud, write: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(write, ({ type }) => type === "QoSRuleParameterConflict", CONFLICT_PATIENCE_MS);
}
