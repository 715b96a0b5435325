import { bool, fromWire, list, string, toWire } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { description, name } from "../networking/fields.ts";
import { whileInUse } from "../networking/in-use.ts";
import { type FirewallApi, v2 } from "./api.ts";
import { extraFields, OWNER_NAMES, ownership, type Variant } from "./fields.ts";
import { describe, notedHolders, noteHolders, refuseUnseen } from "./holders.ts";
import { createSettled, updateWhenFree } from "./pending.ts";

const common = {
  name,
  description,
  rules: list(string(), "The ids of its rules, in the order in which they are tried.")
    .optional()
    .wire("firewall_rules")
    .check((ids) => (new Set(ids).size === ids.length ? undefined : "cannot list a rule twice")),
  audited: bool("Whether it has been reviewed. Neutron clears this when one of its rules is edited.").optional(),
};

export function policyResource({ api, type, description, conflicts, ...variant }: Variant): OpenStackResource {
  const { policies, appliers } = api;
  const schema = { ...common, ...variant.schema };
  return openstackResource({
    type,
    description,
    schema,
    conflicts: conflicts as never,

    async create(cloud, { values, save }) {
      await createSettled(cloud, policies, { ...toWire(schema, values), ...extraFields(values) }, save);
    },

    async read(cloud, { state, memory }) {
      const policy = await cloud.find(policies, state.id);
      if (!policy) return null;
      noteHolders(memory, [...(await usesOf(cloud, api, state.id)).keys()]);
      return fromWire(schema, policy);
    },

    // An update that does not mention `audited` clears it.
    update: (cloud, { prior, values, changed }) =>
      updateWhenFree(cloud, policies, prior.id, toWire(schema, values, new Set([...changed, "audited"]))),

    async delete(cloud, { state: { id }, memory }) {
      const uses = await usesOf(cloud, api, id);
      refuseUnseen(appliers.noun, [...uses.keys()], notedHolders(memory));
      for (const [holder, fields] of uses) {
        const cleared = Object.fromEntries(fields.map((field) => [field, null]));
        await updateWhenFree(cloud, appliers, holder, cleared).catch(unlessGone);
      }
      const remove = (): Promise<void> => cloud.remove(policies, id);
      await whileInUse(cloud, remove, async () => describe(appliers.noun, [...(await usesOf(cloud, api, id)).keys()]));
    },
  });
}

/** The ids of what applies the policy, each with its fields that name it. */
async function usesOf(
  cloud: Cloud,
  { appliers, policyFields }: FirewallApi,
  id: string,
): Promise<Map<string, string[]>> {
  const found = await cloud.list(appliers, { query: { fields: ["id", ...policyFields] } });
  const uses = new Map<string, string[]>();
  for (const applier of found) {
    const fields = policyFields.filter((field) => Reflect.get(applier, field) === id);
    if (fields.length > 0) uses.set(applier.id, fields);
  }
  return uses;
}

export const policy: OpenStackResource = policyResource({
  api: v2,
  type: "openstack_fw_policy_v2",
  description: "An ordered list of firewall rules, which a firewall group applies.",
  schema: ownership,
  conflicts: [OWNER_NAMES],
});
