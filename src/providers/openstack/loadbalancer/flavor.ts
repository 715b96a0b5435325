import { ArgumentError, bool, fromWire, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { createNamed, holderOfName } from "../unique-name.ts";
import { flavorProfiles, flavors } from "./api.ts";

const schema = {
  name: string("A name that is unique in the region.").required().check(isNotEmpty),
  description: string("A description.").optional(),
  flavor_profile_id: string("The profile that holds its settings.").required().replaces().check(isNotEmpty),
  enabled: bool("Whether new load balancers may have it, as by default.").optional().computed(),
};

// Octavia answers a missing profile, and a rename to a name that is taken, with a 500, which would be repeated in vain.
// So both are looked for first.
export const flavor: OpenStackResource = openstackResource({
  type: "openstack_lb_flavor_v2",
  description: "A kind of load balancer, which an administrator offers. It cannot be destroyed while one has it.",
  schema,

  async create(cloud, { values, save }) {
    await cloud.get(flavorProfiles, values.flavor_profile_id);
    const { id } = await createNamed(cloud, flavors, toWire(schema, values));
    save({ id });
  },

  async read(cloud, { state }) {
    const found = await cloud.find(flavors, state.id);
    return found ? fromWire(schema, found) : null;
  },

  async update(cloud, { prior, values, changed }) {
    const holder = changed.has("name") ? await holderOfName(cloud, flavors, values.name) : undefined;
    if (holder && holder.id !== prior.id) throw new ArgumentError("name", `Flavor ${holder.id} has this name already.`);
    await cloud.update(flavors, prior.id, toWire(schema, values, changed));
  },

  delete: (cloud, { state }) => cloud.remove(flavors, state.id),
});
