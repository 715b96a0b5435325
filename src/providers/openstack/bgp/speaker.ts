import { bool, fromWire, int, list, object, set, string, toWire, type Values } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { without } from "../managed.ts";
import { name, tenant_id } from "../networking/fields.ts";
import { type Route, speakers } from "./api.ts";
import { type Bound, bind, unbind } from "./bindings.ts";
import { asNumber } from "./fields.ts";

const schema = {
  name,
  local_as: asNumber("Its autonomous system's number."),
  ip_version: int("The address family of the routes.").default(4).oneOf(4, 6).replaces(),
  advertise_floating_ip_host_routes: bool("Whether it announces a route to each floating IP, as by default.")
    .optional()
    .computed(),
  advertise_tenant_networks: bool("Whether it announces the subnets in its networks' address scopes, as by default.")
    .optional()
    .computed(),
  networks: set(string(), "The ids of the external networks whose routers are the next hops.").optional().local(),
  peers: set(string(), "The ids of the BGP peers that it talks to.").optional().local(),
  tenant_id,
  advertised_routes: list(
    object({
      destination: string("The network or host.").computed(),
      next_hop: string("The router's address.").computed(),
    }),
    "The routes that it announces.",
  )
    .computed()
    .local(),
};

export const speaker: OpenStackResource = openstackResource({
  type: "openstack_networking_bgp_speaker_v2",
  description: "Announces routes to Neutron's networks over BGP. By default only an administrator can manage one.",
  schema,
  derived: { advertised_routes: "always" },

  async create(cloud, { values, save }) {
    const { id, tenant_id: owner } = await cloud.create(speakers, toWire(schema, values));
    save({ id });
    if (values.tenant_id && owner && owner !== values.tenant_id) {
      throw new Error(
        `Neutron ignored tenant_id, and gave the speaker to the login's project, ${owner}. ` +
          "Remove tenant_id, or log in to that other project.",
      );
    }
    await rebind(cloud, id, { peers: [], networks: [] }, values);
  },

  async read(cloud, { state }) {
    const found = await cloud.find(speakers, state.id);
    if (!found) return null;
    const path = [...speakers.path, state.id, "get_advertised_routes"];
    const routes = await cloud.call<{ advertised_routes?: Route[] } | undefined>("network", { method: "GET", path });
    const { peers, networks } = found;
    return { ...fromWire(schema, found), peers, networks, advertised_routes: routes?.advertised_routes };
  },

  async update(cloud, { prior, values, changed }) {
    await cloud.update(speakers, prior.id, toWire(schema, values, changed));
    await rebind(cloud, prior.id, prior, values);
  },

  delete: (cloud, { state }) => cloud.remove(speakers, state.id),
});

type Bindings = Pick<Values<typeof schema>, Bound>;

/** The old go first, since a speaker refuses two peers at one address. */
async function rebind(cloud: Cloud, id: string, before: Bindings, after: Bindings): Promise<void> {
  for (const bound of ["networks", "peers"] as const) {
    for (const leaving of without(before[bound], after[bound])) await unbind(cloud, id, bound, leaving);
    for (const joining of without(after[bound], before[bound])) await bind(cloud, id, bound, joining);
  }
}
