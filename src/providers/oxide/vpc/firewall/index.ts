import { isDeepStrictEqual } from "node:util";
import { ArgumentError, type Memory, UNKNOWN } from "../../../../sdk/index.ts";
import { type Rack, relisted, unlessGone } from "../../client/index.ts";
import { type OxideDataSource, type OxideResource, oxideDataSource, oxideResource } from "../../declare.ts";
import { goTime, idOf, output } from "../../fields.ts";
import { vpcs } from "../api.ts";
import { inVpc, vpcNames } from "../fields.ts";
import { decodeRules, encodeRules, readRules, writeRules } from "./rule-set.ts";
import { areRuleNames, type Rule, rules, rulesOutput } from "./schema.ts";
import { upgradeRules } from "./upgrade.ts";

const LOSS = "Firewall rules will be lost";

export const firewallRules: OxideResource = oxideResource({
  type: "oxide_vpc_firewall_rules",
  description: "The whole set of a VPC's firewall rules. It replaces any others, the rack's default rules included.",
  schema: {
    vpc_id: idOf("The VPC that they guard.").required().replaces(),
    rules,
    time_created: output("When the rules were written. Null if there are none."),
    time_modified: output("The same: the rack writes all rules anew each time."),
  },
  derived: { time_created: "always", time_modified: "always" },
  upgrades: [upgradeRules, upgradeRules],
  import: (vpc_id) => ({ vpc_id }),

  validate(config) {
    const fault = config.rules !== UNKNOWN && areRuleNames(Object.keys(config.rules ?? {}));
    if (fault) throw new ArgumentError("rules", fault);
  },

  // A refresh puts others' rules into state, where their removal looks like any other change.
  plan({ prior, planned, memory, warn, isReplaced }) {
    if (!prior || planned.rules === UNKNOWN || !Array.isArray(memory.written) || isReplaced()) return;
    const lost = without(Object.keys(prior.rules), [...Object.keys(planned.rules), ...memory.written]);
    if (lost.length > 0) warn(LOSS, lossOf(lost), "rules");
  },

  // For the rules that state does not show.
  async review(rack, { prior, planned, warn }) {
    if (planned.vpc_id === UNKNOWN || planned.rules === UNKNOWN) return;
    const known = prior?.vpc_id === planned.vpc_id ? prior.rules : undefined;
    if (isDeepStrictEqual(known, planned.rules)) return;
    const present = (await readRules(rack, { vpc: planned.vpc_id }).catch(unlessGone)) ?? [];
    const lost = without(
      present.map(({ name }) => name),
      Object.keys({ ...known, ...planned.rules }),
    );
    if (lost.length > 0) warn(LOSS, lossOf(lost), "rules");
  },

  async create(rack, { values, memory, save }) {
    await write(rack, values, memory);
    save({ id: values.vpc_id });
  },

  async read(rack, { state, memory }) {
    const known = Object.keys(state.rules ?? {});
    const present = await relisted(
      rack,
      (from) => readRules(from, { vpc: state.vpc_id }),
      (found) => state.rules !== null && known.every((name) => found.some((rule) => rule.name === name)),
    ).catch(unlessGone);
    if (!present) return null;
    memory.written ??= known;
    const [first] = present;
    return {
      rules: decodeRules(present),
      time_created: goTime(first?.time_created) ?? null,
      time_modified: goTime(first?.time_modified) ?? null,
    };
  },

  update: (rack, { values, memory }) => write(rack, values, memory),

  // Only the rules that the plan showed are removed.
  async delete(rack, { state }) {
    const present = await relisted(rack, (from) => readRules(from, { vpc: state.vpc_id })).catch(unlessGone);
    const kept = present?.filter(({ name }) => !Object.hasOwn(state.rules, name));
    if (kept) await writeRules(rack, state.vpc_id, kept).catch(unlessGone);
  },
});

export const firewallRulesData: OxideDataSource = oxideDataSource({
  type: "oxide_vpc_firewall_rules",
  description: "Reads a VPC's firewall rules.",
  schema: { ...vpcNames, id: output("The VPC's id."), vpc_id: output("The VPC's id."), rules: rulesOutput },
  async read(rack, { config }) {
    const { id } = await rack.get(vpcs, config.vpc_name, { project: config.project_name });
    return { id, vpc_id: id, rules: decodeRules(await readRules(rack, inVpc(config))) };
  },
});

async function write(
  rack: Rack,
  values: { vpc_id: string; rules: Record<string, Rule> },
  memory: Memory,
): Promise<void> {
  await writeRules(rack, values.vpc_id, encodeRules(values.rules));
  memory.written = Object.keys(values.rules);
}

function without(names: readonly string[], others: readonly unknown[]): string[] {
  return names.filter((name) => !others.includes(name));
}

function lossOf(names: readonly string[]): string {
  return (
    `The VPC has rules that this resource did not write, and applying it removes them: ${names.join(", ")}. ` +
    "A VPC has one set of rules, so add those that you need to `rules`, and use one such resource for each VPC."
  );
}
