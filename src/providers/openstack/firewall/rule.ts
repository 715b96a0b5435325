import { bool, fromWire, toWire } from "../../../sdk/index.ts";
import { ApiError, type Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { description, name } from "../networking/fields.ts";
import { whileInUse } from "../networking/in-use.ts";
import { type FirewallApi, policiesOf, v2 } from "./api.ts";
import { extraFields, OWNER_NAMES, ownership, type Variant } from "./fields.ts";
import { describe, notedHolders, noteHolders, refuseUnseen } from "./holders.ts";
import { createSettled, updateWhenFree, whilePending } from "./pending.ts";
import { action, decodeProtocol, encodeMatch, match, validateMatch } from "./rule-match.ts";

const common = {
  name,
  description,
  action: action.default("deny"),
  ...match,
  enabled: bool("Whether the rule applies. A disabled rule keeps its place in its policy.").default(true),
};

export function ruleResource({ api, type, description, conflicts, ...variant }: Variant): OpenStackResource {
  const { rules, policies } = api;
  const schema = { ...common, ...variant.schema };
  return openstackResource({
    type,
    description,
    schema,
    conflicts: conflicts as never,
    validate: validateMatch,

    async create(cloud, { values, save }) {
      const body = { ...toWire(schema, values), ...encodeMatch(values), ...extraFields(values) };
      await createSettled(cloud, rules, body, save);
    },

    async read(cloud, { state, memory }) {
      const rule = await cloud.find(rules, state.id);
      if (!rule) return null;
      noteHolders(memory, policiesOf(rule));
      return { ...fromWire(schema, rule), protocol: decodeProtocol(rule.protocol) };
    },

    async update(cloud, { prior, values, changed }) {
      const changesMatch = [...changed].some((field) => field in match);
      const body = { ...toWire(schema, values, changed), ...(changesMatch && encodeMatch(values)) };
      await updateWhenFree(cloud, rules, prior.id, body);
    },

    async delete(cloud, { state: { id }, memory }) {
      const holders = async (): Promise<string[]> => policiesOf((await cloud.find(rules, id)) ?? { id });
      const current = await holders();
      refuseUnseen(policies.noun, current, notedHolders(memory));
      for (const policy of current) await leavePolicy(cloud, api, policy, id);
      const remove = (): Promise<void> => cloud.remove(rules, id);
      await whileInUse(cloud, remove, async () => describe(policies.noun, await holders()));
    },
  });
}

/** Unlike a PUT of the list, this cannot undo what other rules do to the policy meanwhile. */
async function leavePolicy(cloud: Cloud, { policies }: FirewallApi, policy: string, rule: string): Promise<void> {
  const path = [...policies.path, policy, "remove_rule"];
  const body = { firewall_rule_id: rule };
  try {
    await whilePending(cloud, () => cloud.call("network", { method: "PUT", path, body, repeatable: true }));
  } catch (error) {
    if (!(error instanceof ApiError && error.type === "FirewallRuleNotAssociatedWithPolicy")) unlessGone(error);
  }
}

export const rule: OpenStackResource = ruleResource({
  api: v2,
  type: "openstack_fw_rule_v2",
  description: "A firewall rule, which takes effect once a policy lists it.",
  schema: ownership,
  conflicts: [OWNER_NAMES],
});
