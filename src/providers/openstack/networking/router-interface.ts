import { ArgumentError, bool, string } from "../../../sdk/index.ts";
import { isInCidr } from "../addresses.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal, unlessGone } from "../errors.ts";
import { type Port, ports, routers, subnets } from "./api.ts";
import { isInUse } from "./neutron.ts";

const TYPE = "openstack_networking_router_interface_v2";

export const routerInterface: OpenStackResource = openstackResource({
  type: TYPE,
  description: "A router's connection to a subnet. Its id is that of the router's port there.",
  schema: {
    router_id: string("The router.").required().replaces(),
    subnet_id: string("The subnet, whose gateway address the router takes.").optional().computed().replaces(),
    port_id: string("An existing port to use instead. Neutron deletes it with the interface.")
      .optional()
      .computed()
      .replaces(),
    force_destroy: bool("Whether destroying it also removes the router's routes that lead through it.").default(false),
  },
  conflicts: [["subnet_id", "port_id"]],

  validate({ subnet_id, port_id }) {
    if (!subnet_id && !port_id) throw new ArgumentError("subnet_id", "Set subnet_id or port_id.");
  },

  async create(cloud, { values: { router_id, subnet_id, port_id }, save }) {
    try {
      const added = await cloud.call<{ port_id: string }>("network", {
        method: "PUT",
        path: [...routers.path, router_id, "add_router_interface"],
        body: port_id ? { port_id } : { subnet_id },
      });
      save({ id: added.port_id });
    } catch (error) {
      if (!isRefusal(error, 400) && !isRefusal(error, 409)) throw error;
      const existing = (await cloud.list(ports, { query: { device_id: router_id } })).find(
        (port) => isInterface(port) && (port_id ? port.id === port_id : isOn(port, subnet_id)),
      );
      throw existing ? collision(`This interface of router ${router_id}`, TYPE, existing.id) : error;
    }
  },

  async read(cloud, { state, imported }) {
    const port = await cloud.find(ports, state.id);
    if (!port) return null;
    if (imported && !isInterface(port)) throw new Error(`Port ${port.id} is not a router's interface.`);
    if (!imported && (port.device_id ?? state.router_id) !== state.router_id) return null;
    // A network's IPv6 subnets share one router port, which outlives each of them.
    if (state.subnet_id && port.fixed_ips && !isOn(port, state.subnet_id)) return null;
    const [only, ...others] = port.fixed_ips ?? [];
    const subnet_id = state.subnet_id || (others.length === 0 ? only?.subnet_id : null);
    return { router_id: port.device_id, port_id: port.id, subnet_id };
  },

  async delete(cloud, { state: { id, router_id, subnet_id, force_destroy } }) {
    const port = await cloud.find(ports, id);
    if (!port || (subnet_id && port.fixed_ips && !isOn(port, subnet_id))) return;
    const subnetIds = subnet_id ? [subnet_id] : (port.fixed_ips ?? []).map((ip) => ip.subnet_id);
    if (force_destroy) await removeRoutesThrough(cloud, router_id, subnetIds);

    const isShared = subnet_id && (port.fixed_ips?.length ?? 0) > 1;
    const remove = (): Promise<undefined> =>
      cloud.call("network", {
        method: "PUT",
        path: [...routers.path, router_id, "remove_router_interface"],
        body: isShared ? { subnet_id } : { port_id: id },
      });
    await cloud.whileBusy(remove, isInUse).catch(unlessGone);
  },
});

function isInterface({ device_owner = "" }: Port): boolean {
  return /^network:(router_interface|ha_router_replicated_interface)/.test(device_owner);
}

function isOn(port: Port, subnetId: string | null): boolean {
  return port.fixed_ips?.some((ip) => ip.subnet_id === subnetId) ?? false;
}

async function removeRoutesThrough(cloud: Cloud, routerId: string, subnetIds: readonly string[]): Promise<void> {
  const ranges = await Promise.all(subnetIds.map(async (id) => (await cloud.get(subnets, id)).cidr ?? ""));
  const all = (await cloud.find(routers, routerId))?.routes ?? [];
  const routes = all.filter(({ nexthop }) => ranges.some((cidr) => isInCidr(nexthop, cidr)));
  if (routes.length === 0) return;
  if (await cloud.hasExtension("extraroute-atomic")) {
    const path = [...routers.path, routerId, "remove_extraroutes"];
    await cloud.call("network", { method: "PUT", path, body: { router: { routes } } });
  } else {
    await cloud.update(routers, routerId, { routes: all.filter((route) => !routes.includes(route)) });
  }
}
