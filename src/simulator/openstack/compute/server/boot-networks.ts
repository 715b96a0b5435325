/** Turns `networks` into the interfaces of a new server. */
import type { Caller } from "../../api/call.ts";
import { badRequest, forbidden, withStatus } from "../../api/errors.ts";
import type { Network } from "../../network/model.ts";
import type { Nova } from "../state.ts";
import type { BootRequest, NetworkRequest } from "./boot-request.ts";
import { findFreePort, holderOfAddress, type PortPlan, soleNetwork } from "./ports.ts";

export function planPorts(nova: Nova, caller: Caller, { networks = [] }: BootRequest): PortPlan[] {
  if (networks === "none") return [];
  const plans =
    networks === "auto" || networks.length === 0
      ? planUnnamed(nova, caller)
      : networks.map((request) => planPort(nova, caller, request));
  if (networks === "auto" && plans.length === 0) {
    throw badRequest(`Unable to automatically allocate a network for project ${caller.projectId}`);
  }
  const { ports, quotas } = nova.neutron;
  const wanted = plans.filter((plan) => "network" in plan).length;
  if (wanted > 0 && !quotas.allows(caller.projectId, "port", ports.count("project_id", caller.projectId) + wanted)) {
    throw forbidden("Maximum number of ports exceeded");
  }
  return plans;
}

function planUnnamed(nova: Nova, caller: Caller): PortPlan[] {
  const network = soleNetwork(nova, caller.projectId);
  return network ? [{ network: withSubnet(nova, network) }] : [];
}

function planPort(
  nova: Nova,
  caller: Caller,
  { uuid, port: portId, fixed_ip: address, tag }: NetworkRequest,
): PortPlan {
  const { neutron } = nova;
  if (portId) {
    if (address)
      throw badRequest(
        `Specified Fixed IP '${address}' cannot be used with port '${portId}': port already has a Fixed IP allocated.`,
      );
    const known = neutron.ports.get(portId);
    if (!known || !neutron.ports.isVisible(known, caller)) throw badRequest(`Port id ${portId} could not be found.`);
    const port = findFreePort(nova, caller, portId);
    if (port.fixed_ips.length === 0 && port.ip_allocation !== "none")
      throw badRequest(`Port ${portId} requires a FixedIP in order to be used.`);
    return { port, tag };
  }
  if (!uuid) throw badRequest("Bad network format: missing 'uuid'");
  const network = withSubnet(
    nova,
    withStatus(400, () => neutron.networks.find(uuid, caller)),
  );
  const holder = address && holderOfAddress(nova, network, address);
  if (holder) throw badRequest(`Fixed IP address ${address} is already in use on instance ${holder.device_id}.`);
  return { network, address, tag };
}

function withSubnet(nova: Nova, network: Network): Network {
  if (nova.neutron.subnets.count("network_id", network.id) > 0) return network;
  throw badRequest(`Network ${network.id} requires a subnet in order to boot instances on.`);
}
