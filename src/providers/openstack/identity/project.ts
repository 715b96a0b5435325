import { bool, fromWire, set, string, toWire } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { managedItems, withChange } from "../managed.ts";
import { groups, type Project, projects, users } from "./api.ts";
import { description, domain_id, requireName, trimmed } from "./fields.ts";
import { keystoneResource, refuseIfAny, refuseIfLoggedInWith } from "./keystone.ts";

const schema = {
  name: string("A name that is unique in the domain. Keystone needs one.").optional().comparedAs(trimmed),
  description,
  domain_id,
  parent_id: string("The project above it. Its domain, unless set.").optional().computed().replaces(),
  is_domain: bool("Whether it is a domain.").default(false).replaces(),
  enabled: bool("Whether anyone can log in to it.").default(true),
  tags: set(string(), "Tags. Those that others have added are left alone.").optional(),
};

export const project: OpenStackResource = keystoneResource({
  type: "openstack_identity_project_v3",
  description: "A project, or a domain. Deleting a project leaves its servers, volumes and networks behind.",
  kind: projects,
  schema,

  plan({ planned, isReplaced, warn }) {
    requireName(planned);
    if (!isReplaced()) return;
    warn(
      "The project will get a new id",
      "Its servers, volumes, networks and quotas stay with the old id, where only an administrator can reach them.",
    );
  },

  async read(cloud, { state, imported }) {
    const found = await cloud.find(projects, state.id);
    return found ? { ...fromWire(schema, found), tags: managedItems(found.tags, state.tags, imported) } : null;
  },

  async update(cloud, { prior, values, changed }) {
    const body = toWire(schema, values, changed);
    if (changed.has("tags"))
      body.tags = withChange((await cloud.get(projects, prior.id)).tags, prior.tags, values.tags);
    await cloud.update(projects, prior.id, body);
  },

  async delete(cloud, { state }) {
    await refuseIfLoggedInWith(cloud, "project", state.id);
    const domain = state.is_domain ? await cloud.find(projects, state.id) : undefined;
    if (domain) await retire(cloud, domain);
    await cloud.remove(projects, state.id);
  },
});

/** Keystone deletes a domain only once it is disabled, and then with everything in it. */
async function retire(cloud: Cloud, { id, enabled }: Project): Promise<void> {
  await refuseIfAny(cloud, projects, { domain_id: id }, "Delete them first.");
  if (enabled === false) return;
  // Users and groups may come from a directory, and then cannot be deleted one by one.
  const advice = "Delete them first or, to have them go with the domain, apply enabled = false first.";
  for (const kind of [users, groups]) await refuseIfAny(cloud, kind, { domain_id: id }, advice);
  await cloud.update(projects, id, { enabled: false }).catch(unlessGone);
}
