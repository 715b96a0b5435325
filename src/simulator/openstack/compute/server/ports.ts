/** What Nova asks of Neutron. */
import { formatAddress, parseAddress } from "../../../core/ip.ts";
import { type Caller, owns } from "../../api/call.ts";
import { badRequest, conflict, forbidden, notFound } from "../../api/errors.ts";
import { standardFields } from "../../network/collection.ts";
import type { Network, Port, SecurityGroup } from "../../network/model.ts";
import { addPort, removePort } from "../../network/port-store.ts";
import { defaultSecurityGroup } from "../../network/security-group.ts";
import { ZONE } from "../../region.ts";
import type { Server } from "../model.ts";
import type { Nova } from "../state.ts";

/** One wanted interface: a port of the user's, or a new one on a network. */
export type PortPlan = ({ readonly port: Port } | { readonly network: Network; readonly address?: string }) & {
  readonly tag?: string;
};

/** In the order of attachment. */
export function portsOf(nova: Nova, server: Server): Port[] {
  return nova.neutron.ports.where("device_id", server.id);
}

export function findFreePort({ neutron }: Nova, caller: Caller, id: string): Port {
  const port = neutron.ports.get(id);
  if (!port || !neutron.ports.isVisible(port, caller)) throw notFound(`Port id ${id} could not be found.`);
  if (port.device_id) throw conflict(`Port ${id} is still in use.`);
  return port;
}

/** The network that a request which names none would get. */
export function soleNetwork({ neutron }: Nova, projectId: string): Network | undefined {
  const candidates = neutron.networks
    .all()
    .filter((network) => network.project_id === projectId || neutron.rbac.allows(network, projectId));
  if (candidates.length > 1) throw conflict("Multiple possible networks found, use a Network ID to be more specific.");
  return candidates[0];
}

export function holderOfAddress({ neutron }: Nova, network: Network, address: string): Port | undefined {
  const holders = neutron.subnets
    .where("network_id", network.id)
    .map((subnet) => neutron.ipam.holderOf({ subnet_id: subnet.id, ip_address: shortest(address) }));
  return neutron.ports.get(holders.find(Boolean));
}

/** Undefined if the project has no group of that name or id. */
export function findSecurityGroup({ neutron }: Nova, projectId: string, nameOrId: string): SecurityGroup | undefined {
  defaultSecurityGroup(neutron, projectId);
  const byId = neutron.securityGroups.get(nameOrId);
  if (byId?.project_id === projectId) return byId;
  const named = neutron.securityGroups.where("name", nameOrId).filter((group) => group.project_id === projectId);
  if (named.length > 1)
    throw conflict(`Multiple security groups found matching '${nameOrId}'. Use an ID to be more specific.`);
  return named[0];
}

/** Gives the server an interface. The security groups go only on a port that Nova makes. */
export function plug(
  nova: Nova,
  caller: Caller,
  server: Server,
  plan: PortPlan,
  groups: readonly SecurityGroup[] = [],
): Port {
  const port = "port" in plan ? findFreePort(nova, caller, plan.port.id) : makePort(nova, caller, server, plan, groups);
  if (port.project_id !== server.projectId) throw badRequest(`Port ${port.id} not usable for instance ${server.id}.`);
  nova.interfaces.add({ id: port.id, tag: plan.tag ?? null, isMadeByNova: !("port" in plan) });
  return nova.neutron.ports.revise(port, {
    device_id: server.id,
    device_owner: `compute:${ZONE}`,
    "binding:host_id": server.host ?? "",
    dns_name: port.dns_name || server.hostname,
  });
}

function makePort(
  { neutron }: Nova,
  caller: Caller,
  server: Server,
  { network, address }: { network: Network; address?: string },
  groups: readonly SecurityGroup[],
): Port {
  neutron.networks.find(network.id, caller);
  if (!neutron.rbac.allows(network, caller.projectId) && !owns(caller, network.project_id)) {
    throw forbidden(`It is not allowed to create an interface on external network ${network.id}`);
  }
  if (!network.port_security_enabled && groups.some((group) => group.name !== "default")) {
    throw badRequest("Network requires port_security_enabled and subnet associated in order to apply security groups.");
  }
  neutron.checkQuota(server.projectId, "port", neutron.ports.count("project_id", server.projectId));
  const groupIds = [...new Set(groups.map((group) => neutron.securityGroups.referenced(group.id).id))];
  return addPort(neutron, network, standardFields(server.projectId), {
    device_owner: `compute:${ZONE}`,
    ...(address && { fixed_ips: [{ ip_address: shortest(address) }] }),
    ...(network.port_security_enabled && groupIds.length > 0 && { security_groups: groupIds }),
  });
}

export function unplug(nova: Nova, port: Port): void {
  const record = nova.interfaces.get(port.id);
  if (record) nova.interfaces.delete(record);
  if (record?.isMadeByNova) removePort(nova.neutron, port);
  else nova.neutron.ports.revise(port, { device_id: "", device_owner: "", "binding:host_id": "", dns_name: "" });
}

/** Binds the server's ports to a host, or to none. Returns the change to the server. */
export function moveTo(nova: Nova, server: Server, host: string | null): Pick<Server, "host"> {
  for (const port of portsOf(nova, server)) nova.neutron.ports.revise(port, { "binding:host_id": host ?? "" });
  return { host };
}

function shortest(text: string): string {
  const { version, value } = parseAddress(text);
  return formatAddress(version, value);
}
