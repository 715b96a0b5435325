import { isSameAddress } from "../addresses.ts";
import { type Server, servers } from "../compute/api.ts";
import { floatingIps, type Port, ports, routers, subnets, trunks } from "../networking/api.ts";
import { forwardingsOf } from "../networking/port-forwarding.ts";
import { isInterface } from "../networking/router-interface.ts";
import { type Found, found, type Handle, type Key, type Listing } from "./listing.ts";
import { byId, partsOf, type Survey } from "./survey.ts";

/** The ports that connect the project's routers. On a shared network they may be another project's. */
export async function interfacesOf(survey: Survey): Promise<Port[]> {
  if (!(await survey.offers("network", "router"))) return [];
  const attached = await partsOf(await survey.own(routers), ({ id }) =>
    survey.cloud.list(ports, { query: { device_id: id } }),
  );
  return attached.filter(isInterface);
}

async function ownServers(survey: Survey): Promise<ReadonlyMap<unknown, Server>> {
  return byId((await survey.offers("compute")) ? await survey.own(servers) : []);
}

/** By id, the ports that a user made, which get resources of their own. */
export async function userPorts(survey: Survey): Promise<ReadonlySet<string>> {
  const holders = await survey.once(ownServers);
  const ownSubnets = byId(await survey.own(subnets));
  const allTrunks = (await survey.offers("network", "trunk")) ? await survey.own(trunks) : [];
  const trunkParents = new Set(allTrunks.map(({ port_id }) => port_id));

  function isUsers(port: Port): boolean {
    const { id, name = "", device_id, device_owner = "", fixed_ips = [] } = port;
    if (isInterface(port)) {
      // Given a subnet, a router takes its gateway's address and no other.
      const [ip, ...more] = fixed_ips;
      const subnet = ownSubnets.get(ip?.subnet_id);
      return Boolean(name) || more.length > 0 || Boolean(subnet && !isSameAddress(subnet.gateway_ip, ip?.ip_address));
    }
    if (device_owner === "Octavia") return !/^(octavia-lb|ovn-lb-vip)-/.test(name);
    if (device_owner === "trunk:subport") return true;
    const server = holders.get(device_id);
    if (server) return trunkParents.has(id) || isOwnWork(port, server);
    // Services such as Trove put ports of this project on their own servers.
    return !device_id && !/^(network|neutron|manila):/.test(device_owner) && !/^(octavia|ovn)-lb-/.test(name);
  }
  return new Set((await survey.own(ports)).filter(isUsers).map(({ id }) => id));
}

/** No API says who made a server's port. Nova's are bare, and never older than their server. */
function isOwnWork(port: Port, server: Server): boolean {
  const isOlder = Date.parse(port.created_at ?? "") < Date.parse(server.created ?? "");
  return isOlder || Boolean(port.name || port.description || port.tags?.length || port.allowed_address_pairs?.length);
}

const port: Listing = {
  type: "openstack_networking_port_v2",
  service: "network",
  target: "port",
  references: {
    network_id: "network",
    "fixed_ip.subnet_id": "subnet",
    security_group_ids: "security group",
    qos_policy_id: "QoS policy",
  },
  chosen: ["mac_address", "device_id", "device_owner"],
  usual: { admin_state_up: [true], port_security_enabled: [true] },
  async find(survey) {
    const adopted = await survey.once(userPorts);
    // The port of a router interface is told of as that.
    const all = (await survey.own(ports)).filter((object) => adopted.has(object.id) || !isInterface(object));
    const holders = await survey.once(ownServers);
    return all.map((object) => foundPort(object, adopted.has(object.id), holders.has(object.device_id)));
  },
};

function foundPort(object: Port, isUsers: boolean, isServers: boolean): Found {
  const { id, network_id, device_id, fixed_ips = [] } = object;
  if (!isUsers) {
    const leftOut = isServers ? "Nova made it, and deletes it with its server" : "A service of the cloud uses it";
    return { id, name: object.name || fixed_ips[0]?.ip_address, leftOut };
  }
  return {
    ...found(object),
    parent: isServers ? ["server", device_id] : undefined,
    words: [isServers ? ["server", device_id] : ["network", network_id], fixed_ips[0]?.ip_address],
    handles: fixed_ips.map(({ ip_address }, index): Handle => ["address", ip_address, `fixed_ip[${index}].ip_address`]),
    arrange: () => ({
      binding: [{ vnic_type: object["binding:vnic_type"] }],
      // Nova names a port after its server.
      ...(isServers && { dns_name: null }),
    }),
  };
}

const routerInterface: Listing = {
  type: "openstack_networking_router_interface_v2",
  service: "network",
  extension: "router",
  references: { router_id: "router", subnet_id: "subnet", port_id: "port" },
  async find(survey) {
    const adopted = await survey.once(userPorts);
    return (await survey.once(interfacesOf)).map(({ id, device_id, fixed_ips = [] }): Found => {
      const routes = fixed_ips.map(({ subnet_id }): Handle => ["route to", subnet_id, "id"]);
      return {
        id,
        parent: ["router", device_id],
        words: [
          ["router", device_id],
          ["subnet", fixed_ips[0]?.subnet_id],
        ],
        handles: adopted.has(id) ? routes : [...routes, ["port", id, "port_id"]],
        arrange: () => (adopted.has(id) || fixed_ips.length !== 1 ? { subnet_id: null } : { port_id: null }),
      };
    });
  },
};

const trunk: Listing = {
  type: "openstack_networking_trunk_v2",
  service: "network",
  extension: "trunk",
  references: { port_id: "port", "sub_port.port_id": "port" },
  usual: { admin_state_up: [true] },
  find: async (survey) =>
    (await survey.own(trunks)).map((object) => ({
      ...found(object),
      parent: ["port", object.port_id],
      words: [["port", object.port_id]],
      handles: [["trunk on", object.port_id, "port_id"]],
    })),
};

const floatingIp: Listing = {
  type: "openstack_networking_floatingip_v2",
  service: "network",
  extension: "router",
  target: "floating IP",
  references: { pool: "network", port_id: "port" },
  chosen: ["address", "subnet_id"],
  async find(survey) {
    const known = byId(await survey.own(ports));
    return (await survey.own(floatingIps)).map((ip) => {
      const holder = known.get(ip.port_id);
      const parent: Key = ["port", ip.port_id];
      const addresses = (holder?.fixed_ips ?? []).filter(({ ip_address }) => !ip_address.includes(":"));
      return {
        ...found(ip),
        parent,
        words: [holder ? parent : ip.floating_ip_address],
        qualifier: ip.floating_ip_address,
        handles: [["public address", ip.floating_ip_address, "address"]],
        needs: routesTo(holder, ip.fixed_ip_address),
        note: `Its address is ${ip.floating_ip_address}, which a replacement would give up.`,
        arrange: () => (addresses.length > 1 ? {} : { fixed_ip: null }),
      };
    });
  },
};

const portForwarding: Listing = {
  type: "openstack_networking_portforwarding_v2",
  service: "network",
  extension: "floating-ip-port-forwarding",
  references: { floatingip_id: "floating IP", internal_port_id: "port", internal_ip_address: "address" },
  async find(survey) {
    const known = byId(await survey.own(ports));
    // Where a floating IP shows its forwardings, it does so without their ids.
    const candidates = (await survey.own(floatingIps)).filter((ip) => !ip.port_id && ip.port_forwardings?.length !== 0);
    return partsOf(candidates, async (ip) =>
      (await survey.own(forwardingsOf(ip.id))).map((forwarding): Found => {
        const { id, protocol, external_port, internal_port_id, internal_ip_address } = forwarding;
        return {
          id: `${ip.id}/${id}`,
          parent: ["floating IP", ip.id],
          words: [["port", internal_port_id], protocol, external_port],
          needs: routesTo(known.get(internal_port_id), internal_ip_address),
          leftOut: external_port ? undefined : "It forwards a range of ports, which no resource type describes",
        };
      }),
    );
  },
};

function routesTo(holder: Port | undefined, address: string | null | undefined): Key[] {
  const reached = (holder?.fixed_ips ?? []).filter(({ ip_address }) => isSameAddress(ip_address, address));
  return reached.map(({ subnet_id }) => ["route to", subnet_id]);
}

export const portListings: readonly Listing[] = [routerInterface, port, trunk, floatingIp, portForwarding];
