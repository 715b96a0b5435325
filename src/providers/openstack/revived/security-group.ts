import { string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { type SecurityGroup, securityGroupRules, securityGroups } from "../networking/api.ts";
import { withUnlisted } from "../networking/find.ts";
import { neutronResource, reportObject } from "../networking/neutron.ts";
import { createGroup, describeMembers, rulesOf } from "../networking/security-group.ts";
import {
  decodeRule,
  encodeRule,
  type InlineRule,
  isExpressible,
  meaningOf,
  rule,
  validateRule,
} from "./inline-rules.ts";
import { retired } from "./retired.ts";

const schema = {
  name: string("A name, which need not be unique.").required(),
  description: string("Free text.").required(),
  rule,
};

export const securityGroup: OpenStackResource = neutronResource({
  ...retired(
    "openstack_compute_secgroup_v2",
    "openstack_networking_secgroup_v2",
    "That has no rule blocks: the rules stay in force, and each can be imported as an openstack_networking_secgroup_rule_v2.",
  ),
  description: "A set of firewall rules for ports, with its ingress rules inline.",
  kind: securityGroups,
  schema,

  validate(config) {
    if (config.rule === UNKNOWN) return;
    for (const inline of config.rule) if (inline !== UNKNOWN) validateRule(inline);
  },

  async create(cloud, creation) {
    const { values } = creation;
    await changeRules(cloud, await createGroup(cloud, creation, toWire(schema, values)), [], values.rule);
  },

  async read(cloud, reading) {
    const { id, rule: known } = reading.state;
    const group = await cloud.find(securityGroups, id);
    if (!group) return null;
    const spellings = known.map((inline) => ({ inline, meaning: meaningOf(id, inline) }));
    const rule = (await inlineRules(cloud, group, known)).flatMap((found) => {
      const meaning = meaningOf(id, found);
      const written = spellings.filter((spelling) => spelling.meaning === meaning);
      return written.length > 0 ? written.map(({ inline }) => ({ ...inline, id: found.id })) : [found];
    });
    return { ...reportObject(schema, group, reading), rule };
  },

  async update(cloud, { prior, values, changed }) {
    await cloud.update(securityGroups, prior.id, toWire(schema, values, changed));
    if (changed.has("rule"))
      await changeRules(cloud, await cloud.get(securityGroups, prior.id), prior.rule, values.rule);
  },

  findHolders: describeMembers,
});

/** The rules that blocks govern. One that no block can describe counts only if inherited state holds it. */
async function inlineRules(cloud: Cloud, group: SecurityGroup, known: readonly InlineRule[]): Promise<InlineRule[]> {
  const listed = await rulesOf(cloud, group);
  const knownIds = group.security_group_rules ? [] : known.flatMap(({ id }) => id || []);
  return (await withUnlisted(cloud, securityGroupRules, listed, knownIds))
    .filter((found) => isExpressible(found) || known.some(({ id }) => id === found.id))
    .map((found) => decodeRule(group.id, found));
}

/** Adds what is missing in one transaction, so that no traffic is cut meanwhile, and removes only rules that the plan saw. */
async function changeRules(
  cloud: Cloud,
  group: SecurityGroup,
  seen: readonly InlineRule[],
  wanted: readonly InlineRule[],
): Promise<void> {
  const byMeaning = (some: readonly InlineRule[]) =>
    new Map(some.map((inline) => [meaningOf(group.id, inline), inline]));
  const present = await inlineRules(cloud, group, seen);
  const [has, wants] = [byMeaning(present), byMeaning(wanted)];

  const added = [...wants].filter(([meaning]) => !has.has(meaning));
  if (added.length > 0) {
    await cloud.call("network", {
      method: "POST",
      path: securityGroupRules.path,
      body: { security_group_rules: added.map(([, inline]) => encodeRule(group.id, inline)) },
      async tookEffect(looking) {
        const now = byMeaning(await inlineRules(looking, await looking.get(securityGroups, group.id), seen));
        return added.every(([meaning]) => now.has(meaning));
      },
    });
  }
  for (const inline of present) {
    const isDropped = !wants.has(meaningOf(group.id, inline)) && seen.some(({ id }) => id === inline.id);
    if (inline.id && isDropped) await cloud.remove(securityGroupRules, inline.id);
  }
}
