import { isRecord, parseJson } from "../../../http/message.ts";
import { fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { flavorProfiles } from "./api.ts";

const UNLESS_USED = "Octavia refuses a change while a flavor has the profile.";

const schema = {
  name: string("A name, which need not be unique.").required().check(isNotEmpty),
  provider_name: string(`The Octavia driver, such as \`amphora\`. ${UNLESS_USED}`).required().check(isNotEmpty),
  flavor_data: string(`The driver's settings, as a JSON object. ${UNLESS_USED}`)
    .required()
    .check((text) => (isRecord(parseJson(text)) ? undefined : "must be a JSON object"))
    .comparedAs(canonicalJson),
};

export const flavorProfile: OpenStackResource = openstackResource({
  type: "openstack_lb_flavorprofile_v2",
  description: "A driver's settings for the load balancers of a flavor. Only administrators see it.",
  schema,

  async create(cloud, { values, save }) {
    const { id } = await cloud.create(flavorProfiles, toWire(schema, values));
    save({ id });
  },

  async read(cloud, { state }) {
    const profile = await cloud.find(flavorProfiles, state.id);
    return profile ? fromWire(schema, profile) : null;
  },

  update(cloud, { prior, values, changed }) {
    // Octavia checks a new driver only if it is sent the settings too.
    const settings = changed.has("provider_name") && { flavor_data: values.flavor_data };
    return cloud.update(flavorProfiles, prior.id, { ...toWire(schema, values, changed), ...settings });
  },

  delete: (cloud, { state }) => cloud.remove(flavorProfiles, state.id),
});

function canonicalJson(text: string): string {
  const withSortedKeys = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(parseJson(text) ?? text, withSortedKeys);
}
