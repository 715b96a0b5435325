import { ArgumentError, list, string, toWire } from "../../../sdk/index.ts";
import { address } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { value_specs } from "../value-specs.ts";
import { floatingIps, networks } from "./api.ts";
import { description, tagged, tenant_id } from "./fields.ts";
import { findByNameOrId } from "./find.ts";
import { onFirstFreeSubnet } from "./fixed-ips.ts";
import { planPool, pool, readPool } from "./floating-ip-pool.ts";
import { unseenHolder } from "./in-use.ts";
import { createObject, neutronResource, reportObject, updateObject } from "./neutron.ts";

const schema = {
  pool,
  description,
  address: address("The public address. Choosing it usually needs an administrator.")
    .optional()
    .computed()
    .replaces()
    .wire("floating_ip_address"),
  subnet_id: string("The external subnet to take it from.").optional().computed().replaces().unreadable(),
  subnet_ids: list(string(), "External subnets to try in turn at creation, until one has room.")
    .optional()
    .unreadable()
    .local(),
  port_id: string("The port that it leads to. Leaving it out keeps any association.").optional().computed(),
  fixed_ip: address("Which of the port's addresses it leads to.").optional().computed().wire("fixed_ip_address"),
  dns_name: string("The host name in the external DNS.").optional().computed().replaces(),
  dns_domain: string("The domain of that name, ending in a dot.").optional().computed().replaces(),
  tenant_id,
  ...tagged,
  value_specs,
};

export const floatingIp: OpenStackResource = neutronResource({
  type: "openstack_networking_floatingip_v2",
  description: "A public address from an external network.",
  kind: floatingIps,
  schema,
  conflicts: [["subnet_id", "subnet_ids"]],
  derived: { fixed_ip: ["port_id"] },
  movedFrom: { openstack_compute_floatingip_v2: (state) => state },

  plan: planPool,

  async create(cloud, creation) {
    const { values, save } = creation;
    const floating_network_id = (await findByNameOrId(cloud, networks, values.pool)).id;
    const allocate = async (subnet_id: string | undefined): Promise<void> => {
      const body = { ...toWire(schema, values), floating_network_id, ...(subnet_id && { subnet_id }) };
      const ip = await onceRouted(cloud, () => createObject(cloud, floatingIps, creation, body));
      save({ subnet_id });
      // Left unsaid, this would replace the address on every apply.
      if (values.dns_name && ip.dns_name === "") {
        throw new ArgumentError("dns_name", "Neutron ignored dns_name, as it does without an external DNS. Remove it.");
      }
    };
    await onFirstFreeSubnet(values.subnet_ids, allocate).catch(async (error: unknown) => {
      if (!values.address || !isRefusal(error, 409)) throw error;
      const [existing] = await cloud.list(floatingIps, { query: { floating_ip_address: values.address } });
      throw existing ? collision(`Floating IP ${values.address}`, existing.id) : error;
    });
  },

  async read(cloud, reading) {
    const ip = await cloud.find(floatingIps, reading.state.id);
    if (!ip) return null;
    return { ...reportObject(schema, ip, reading), pool: await readPool(cloud, ip, reading) };
  },

  async update(cloud, update) {
    const { values, changed } = update;
    const isMoved = changed.has("port_id") || changed.has("fixed_ip");
    const body = { ...toWire(schema, values, changed), ...(isMoved && encodeAssociation(values)) };
    await onceRouted(cloud, () => updateObject(cloud, floatingIps, update, body));
  },

  async delete(cloud, { state }) {
    const ip = await cloud.find(floatingIps, state.id);
    if (ip?.port_id && ip.port_id !== state.port_id) throw unseenHolder(`port ${ip.port_id}`);
    if (ip) await cloud.remove(floatingIps, state.id);
  },
});

/** Neutron takes a fixed address only together with its port, and chooses one if it is given the port alone. */
export function encodeAssociation({ port_id, fixed_ip }: { port_id: string | null; fixed_ip: string | null }): object {
  return { port_id, ...(fixed_ip && { fixed_ip_address: fixed_ip }) };
}

/** A port's router interface is often made in the same apply, with nothing to order the two. */
export const ROUTE_PATIENCE_MS: number = 20_000;

/** Repeats an association while no router joins the port's subnet to the external network. */
export function onceRouted<T>(cloud: Cloud, associate: () => Promise<T>): Promise<T> {
  return cloud.whileBusy(associate, ({ type }) => type === "ExternalGatewayForFloatingIPNotFound", ROUTE_PATIENCE_MS);
}
