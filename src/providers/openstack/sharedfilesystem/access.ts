import { string, toWire, type Values } from "../../../sdk/index.ts";
import { normalCidr } from "../addresses.ts";
import type { ByKey, Cloud, Need } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { accessRules, allowAccess, denyAccess, findRule, rulesOf } from "./access-rules.ts";
import { type AccessRule, reasonFor, service } from "./api.ts";
import { awaitShare, awaitShareOrNone } from "./share/status.ts";

const EDITABLE_LEVEL: Need = { microversion: "2.88", feature: "changing access_level" };
/** What Manila shows of a rule that another user has restricted. */
const MASK = "******";

const schema = {
  share_id: string("The share.").required().replaces().local(),
  access_type: string("How clients are identified.").required().replaces().oneOf("ip", "user", "cert", "cephx"),
  access_to: string("The address or network, the user, the certificate's common name, or the Ceph id.")
    .required()
    .replaces()
    .comparedAs(normalCidr),
  access_level: string("What they may do. Before microversion 2.88, a change replaces the rule.")
    .required()
    .oneOf("rw", "ro"),
  access_key: string("The secret that the back end has made for them, as CephFS does.").computed().sensitive(),
  state: string("`active` once the back end has applied the rule.").computed(),
};

type Rule = Values<typeof schema>;

export const shareAccess: OpenStackResource = openstackResource({
  type: "openstack_sharedfilesystem_share_access_v2",
  description: "Lets a client mount a share.",
  schema,
  derived: { state: ["access_level"] },

  import(importId) {
    const [share_id, id, ...rest] = importId.split("/");
    if (!share_id || !id || rest.length > 0) throw new Error("The import id must be SHARE_ID/RULE_ID.");
    return { share_id, id };
  },

  plan({ memory, replace }) {
    if (!memory.isLevelEditable) replace("access_level");
  },

  async create(cloud, { values, save }) {
    await awaitShare(cloud, values.share_id, "ready for a rule");
    const { id } = await allow(cloud, values);
    save({ id });
    await awaitActive(cloud, values.share_id, id);
  },

  async read(cloud, { state, memory }) {
    const rule = await findRule(cloud, state.share_id, state.id);
    if (!rule) return null;
    memory.isLevelEditable = await cloud.supports(service, EDITABLE_LEVEL.microversion);
    const { share_id, access_type, access_level, access_to, access_key } = rule;
    const secrets = access_to === MASK ? {} : { access_to, access_key };
    return { share_id, access_type, access_level, state: rule.state, ...secrets };
  },

  async update(cloud, { prior, values }) {
    await awaitShare(cloud, prior.share_id, "ready for a rule");
    await cloud.call(service, {
      method: "PUT",
      path: [...accessRules.path, prior.id],
      body: { update_access: { access_level: values.access_level } },
      needs: [EDITABLE_LEVEL],
    });
    await awaitActive(cloud, prior.share_id, prior.id);
  },

  async delete(cloud, { state: { share_id, id } }) {
    if (!(await awaitShareOrNone(cloud, share_id, "idle"))) return;
    await denyAccess(cloud, share_id, id);
    const survivor = await cloud.waitFor(`access rule ${id} to be removed`, async () => {
      const rule = await findRule(cloud, share_id, id);
      if (!rule) return null;
      return rule.state === "error" ? rule : undefined;
    });
    if (survivor)
      throw new Error(`The back end could not remove access rule ${id}. ${await reasonFor(cloud, share_id)}`);
  },
});

async function allow(cloud: Cloud, values: Rule): Promise<AccessRule> {
  const { share_id, access_type, access_to, access_level } = values;
  const importIdOf = (id: string): string => `${share_id}/${id}`;
  const holds = (rule: AccessRule): boolean =>
    rule.access_type === access_type && normalCidr(rule.access_to ?? "") === normalCidr(access_to);
  const proof: ByKey<AccessRule> = {
    by: "key",
    around: (looking) => rulesOf(looking, share_id),
    holds,
    isAsSent: (rule) => rule.access_level === access_level,
  };
  const send = (fields: object): Promise<AccessRule> => allowAccess(cloud, share_id, fields, needsOf(values));
  try {
    return await cloud.create(accessRules, toWire(schema, values), { proof, send, importIdOf });
  } catch (error) {
    const holder = isRefusal(error, 400) ? (await rulesOf(cloud, share_id)).find(holds) : undefined;
    throw holder ? collision(`An access rule for ${access_to}`, importIdOf(holder.id)) : error;
  }
}

function needsOf({ access_type, access_to }: Rule): Need[] {
  if (access_type === "cephx") return [{ microversion: "2.13", feature: "cephx" }];
  return access_type === "ip" && access_to.includes(":") ? [{ microversion: "2.38", feature: "an IPv6 address" }] : [];
}

async function awaitActive(cloud: Cloud, shareId: string, id: string): Promise<void> {
  const state = await cloud.waitFor(`access rule ${id} to be applied`, async () => {
    const rule = await findRule(cloud, shareId, id);
    if (!rule) throw new Error(`Access rule ${id} was removed before it was applied.`);
    return rule.state === "active" || rule.state === "error" ? rule.state : undefined;
  });
  if (state === "active") return;
  throw new Error(
    `The back end could not apply access rule ${id}. Check that it takes this access_type for the share's protocol. ` +
      (await reasonFor(cloud, shareId)),
  );
}
