import { fromWire, int, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { between } from "../checks.ts";
import type { Cloud, Fields, Kind } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { hasValues } from "../search.ts";
import { type Limit, limits, registeredLimits } from "./api.ts";
import { description, requireOneOf } from "./fields.ts";
import { createUnique, keystoneResource } from "./keystone.ts";

const amount = (text: string) =>
  int(`${text} -1 means any number.`)
    .required()
    .check(between(-1, 2 ** 31 - 1));
const service_id = string("The service that enforces it.").required();
const resource_name = string("What it counts, such as `image_count_total`.").required();

const registeredSchema = {
  service_id,
  resource_name,
  default_limit: amount("How many a project may have."),
  description,
};

export const registeredLimit: OpenStackResource = keystoneResource({
  type: "openstack_identity_registered_limit_v3",
  description: "The default of a limit in a region. Keystone refuses to change it while any project has its own.",
  kind: registeredLimits,
  global: false,
  schema: registeredSchema,
  async create(cloud, { values, save }) {
    save({ id: await createLimit(cloud, registeredLimits, toWire(registeredSchema, values)) });
  },
  async update(cloud, { prior, values, changed }) {
    const body = toWire(registeredSchema, values, changed);
    await cloud.update(registeredLimits, prior.id, body).catch(async (error: unknown) => {
      // A renaming that is repeated, since its reply was lost, collides with the limit itself.
      if (!isRefusal(error, 409) || !hasValues(await cloud.get(registeredLimits, prior.id), body)) throw error;
    });
  },
});

const schema = {
  service_id: service_id.replaces(),
  resource_name: resource_name.replaces(),
  project_id: string("The project.").optional().computed().replaces(),
  domain_id: string("The domain, in place of a project.").optional().computed().replaces(),
  resource_limit: amount("How many it may have. A change to 0 replaces the limit."),
  description: string("A description. Removing it replaces the limit.").optional(),
};

export const limit: OpenStackResource = keystoneResource({
  type: "openstack_identity_limit_v3",
  description: "A project's or a domain's own value for a registered limit.",
  kind: limits,
  global: false,
  schema,
  validate: (config) => requireOneOf(config, "project_id", "domain_id"),

  plan({ planned, replace }) {
    // Keystone accepts an update to 0 or to no description, and ignores it.
    for (const name of ["resource_limit", "description"] as const) {
      if (!planned[name] || planned[name] === UNKNOWN) replace(name);
    }
  },

  async create(cloud, { values, save }) {
    const id = await createLimit(cloud, limits, toWire(schema, values)).catch((error: unknown) => {
      if (!isRefusal(error, 409)) throw error;
      throw new Error(`${error.message}\nKeystone lists the limits of other projects only to a system-scoped login.`);
    });
    save({ id });
  },

  async read(cloud, { state }) {
    const found = await cloud.find(limits, state.id);
    if (!found) return null;
    // Keystone files a limit under `domain_id` if its project is a domain.
    const isMoved = state.project_id && state.project_id === found.domain_id;
    return { ...fromWire(schema, found), ...(isMoved && { project_id: state.project_id }) };
  },
});

/** Limits are created only in lists. Each is for the resource's region, or for none if the provider has none. */
async function createLimit(cloud: Cloud, kind: Kind<Limit>, fields: Fields): Promise<string> {
  async function send(limit: Fields): Promise<Limit> {
    const call = { method: "POST", path: kind.path, body: { [kind.plural]: [limit] } } as const;
    const [made] = (await cloud.call<Record<string, Limit[]> | undefined>("identity", call))?.[kind.plural] ?? [];
    if (!made) throw new Error(`Keystone's reply holds no ${kind.noun}. One may have been made all the same.`);
    return made;
  }
  return (await createUnique(cloud, kind, { ...fields, region_id: cloud.region || undefined }, { send })).id;
}
