import { ArgumentError, bool, string } from "../../../sdk/index.ts";
import { isInCidr } from "../addresses.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal, unlessGone } from "../errors.ts";
import { type Port, ports, routers, subnets } from "./api.ts";
import { describeFloatingIps, whileInUse } from "./in-use.ts";
import { changeRoutes, routerTable } from "./routes/table.ts";

export const routerInterface: OpenStackResource = openstackResource({
  type: "openstack_networking_router_interface_v2",
  description: "A router's connection to a subnet. Its id is that of the router's port there.",
  schema: {
    router_id: string("The router.").required().replaces(),
    subnet_id: string("The subnet, whose gateway address the router takes. A change replaces the interface.")
      .optional()
      .computed(),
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

  plan({ prior, planned, memory, replace }) {
    // An import cannot tell which of a shared port's subnets is meant, so it is taken from the configuration.
    const isOnlyNamed = !prior?.subnet_id && (memory.subnetIds as unknown[] | undefined)?.includes(planned.subnet_id);
    if (!isOnlyNamed) replace("subnet_id");
  },

  async create(cloud, { values: { router_id, subnet_id, port_id }, save }) {
    try {
      save({ id: await connect(cloud, router_id, port_id ? { port_id } : { subnet_id }) });
    } catch (error) {
      if (!isRefusal(error, 400) && !isRefusal(error, 409)) throw error;
      const [existing] = await interfacesTo(cloud, router_id, { port_id, subnet_id });
      throw existing ? collision(`This interface of router ${router_id}`, existing.id) : error;
    }
  },

  async read(cloud, { state, imported, memory }) {
    const port = await cloud.find(ports, state.id);
    if (port && imported && !isInterface(port)) throw new Error(`Port ${port.id} is not a router's interface.`);
    if (!port || (!imported && !stillConnects(port, state))) return null;
    const subnetIds = subnetsOf(port);
    memory.subnetIds = subnetIds;
    const subnet_id = state.subnet_id || (subnetIds.length === 1 ? subnetIds[0] : null);
    return { router_id: port.device_id, port_id: port.id, subnet_id };
  },

  async delete(cloud, { state }) {
    const { id, router_id, subnet_id, force_destroy } = state;
    const port = await cloud.find(ports, id);
    if (!port || !stillConnects(port, state)) return;
    const subnetIds = subnet_id ? [subnet_id] : subnetsOf(port);
    if (force_destroy) await removeRoutesThrough(cloud, router_id, await rangesOf(cloud, subnetIds));

    const remove = (): Promise<unknown> =>
      cloud
        .call("network", {
          method: "PUT",
          path: [...routers.path, router_id, "remove_router_interface"],
          // Naming the port would also disconnect the subnets that share it.
          body: subnet_id ? { subnet_id } : { port_id: id },
          repeatable: true,
        })
        .catch(unlessGone);
    await whileInUse(cloud, remove, async () => describeHolders(cloud, router_id, await rangesOf(cloud, subnetIds)));
  },
});

interface Target {
  readonly port_id?: string | null;
  readonly subnet_id?: string | null;
}

/** Subnets can share a port, so its id alone does not tell one interface from another. */
interface Link {
  readonly id: string;
  readonly port_id: string;
}

/** Resolves to the id of the router's port. A router has at most one interface to a subnet, which proves it ours. */
async function connect(cloud: Cloud, routerId: string, target: Target): Promise<string> {
  const path = [...routers.path, routerId, "add_router_interface"];
  const links: Kind<Link> = { service: "network", noun: "router interface", path, plural: "router interfaces" };
  const linkOn = (port_id: string): Link => ({ id: `${port_id}/${target.subnet_id ?? ""}`, port_id });
  const link = await cloud.create(links, target, {
    send: async (body) => linkOn((await cloud.call<Link>("network", { method: "PUT", path, body })).port_id),
    proof: {
      by: "key",
      around: async (looking) => (await interfacesTo(looking, routerId, target)).map(({ id }) => linkOn(id)),
      holds: () => true,
    },
    importIdOf: (id) => id.slice(0, id.indexOf("/")),
  });
  return link.port_id;
}

async function interfacesTo(cloud: Cloud, routerId: string, { port_id, subnet_id = null }: Target): Promise<Port[]> {
  const found = await cloud.list(ports, { query: { device_id: routerId } });
  return found.filter((port) => isInterface(port) && (port_id ? port.id === port_id : isOn(port, subnet_id)));
}

/** A network's IPv6 subnets share one router port, which outlives each of them. */
function stillConnects(port: Port, { router_id, subnet_id }: { router_id: string; subnet_id: string | null }): boolean {
  return (port.device_id ?? router_id) === router_id && (!subnet_id || !port.fixed_ips || isOn(port, subnet_id));
}

export function isInterface({ device_owner = "" }: Port): boolean {
  return /^network:(router_interface|ha_router_replicated_interface)/.test(device_owner);
}

function subnetsOf(port: Port): string[] {
  return port.fixed_ips?.map((ip) => ip.subnet_id) ?? [];
}

function isOn(port: Port, subnetId: string | null): boolean {
  return subnetsOf(port).includes(subnetId ?? "");
}

function rangesOf(cloud: Cloud, subnetIds: readonly string[]): Promise<string[]> {
  return Promise.all(subnetIds.map(async (id) => (await cloud.get(subnets, id)).cidr ?? ""));
}

function isWithin(address: string, ranges: readonly string[]): boolean {
  return ranges.some((cidr) => isInCidr(address, cidr));
}

async function describeHolders(cloud: Cloud, routerId: string, ranges: readonly string[]): Promise<string[]> {
  const { routes = [] } = await cloud.get(routers, routerId);
  return [
    ...(await describeFloatingIps(cloud, routerId, (fixedIp) => isWithin(fixedIp, ranges))),
    ...routes
      .filter(({ nexthop }) => isWithin(nexthop, ranges))
      .map(({ destination }) => `the route to ${destination} (which force_destroy would remove)`),
  ];
}

async function removeRoutesThrough(cloud: Cloud, routerId: string, ranges: readonly string[]): Promise<void> {
  const all = (await cloud.find(routers, routerId))?.routes ?? [];
  const routes = all.filter(({ nexthop }) => isWithin(nexthop, ranges));
  if (routes.length > 0) await changeRoutes(cloud, routerTable, routerId, { removed: routes });
}
