import { set, string, toWire } from "../../../sdk/index.ts";
import { isAddressOrCidr, normalCidr } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { without } from "../managed.ts";
import { type AddressGroup, addressGroups, securityGroupRules } from "./api.ts";
import { description, name, project_id } from "./fields.ts";
import { neutronResource } from "./neutron.ts";

const schema = {
  name,
  description,
  addresses: set(
    string().check(isAddressOrCidr).comparedAs(normalCidr),
    "Networks or single addresses, of either family.",
  )
    .required()
    .local(),
  project_id,
};

export const addressGroup: OpenStackResource = neutronResource({
  type: "openstack_networking_address_group_v2",
  description: "A set of addresses that security group rules can name as their other end.",
  kind: addressGroups,
  schema,
  encode: ({ addresses }) => ({ addresses: normalised(addresses) }),
  decode: ({ addresses }) => ({ addresses }),

  async update(cloud, { prior, values, changed }) {
    await cloud.update(addressGroups, prior.id, toWire(schema, values, changed));
    if (!changed.has("addresses")) return;
    const wanted = normalised(values.addresses);
    const unwanted = without(normalised(prior.addresses), wanted);
    // Adding comes first, so that a host which both an old and a new entry cover is never shut out.
    await act(cloud, prior.id, "add_addresses", (present) => without(wanted, present));
    await act(cloud, prior.id, "remove_addresses", (present) => unwanted.filter((cidr) => present.includes(cidr)));
  },

  findHolders: async (cloud, { id }) =>
    (await cloud.list(securityGroupRules, { query: { remote_address_group_id: id } })).map(
      (rule) => `rule ${rule.id} of security group ${rule.security_group_id}`,
    ),
});

function normalised(addresses: AddressGroup["addresses"] = []): string[] {
  return [...new Set(addresses.map(normalCidr))];
}

/** Neutron refuses to add an address that is there, or to remove one that is not, so only what is `pending` is sent. */
async function act(cloud: Cloud, id: string, action: string, pending: (present: string[]) => string[]): Promise<void> {
  const pendingIn = async (looking: Cloud): Promise<string[]> =>
    pending(normalised((await looking.get(addressGroups, id)).addresses));
  const addresses = await pendingIn(cloud);
  if (addresses.length === 0) return;
  await cloud.call("network", {
    method: "PUT",
    path: [...addressGroups.path, id, action],
    body: { addresses },
    tookEffect: async (looking) => (await pendingIn(looking)).length === 0,
  });
}
