/** What Octavia asks of Neutron. */
import { contains, formatAddress, parseAddress, parseCidr } from "../../core/ip.ts";
import { badRequest, fail } from "../api/errors.ts";
import { type Collection, standardFields } from "../network/collection.ts";
import type { FixedIp, Port, Standard, Subnet } from "../network/model.ts";
import { addPort, removePort } from "../network/port-store.ts";
import { invalid } from "./errors.ts";
import type { LoadBalancer } from "./model.ts";
import type { Context, Octavia } from "./state.ts";

const DEVICE_OWNER = "Octavia";

/** Something of Neutron's that a request names. */
export function lookUp<Row extends Standard>(
  { caller }: Context,
  rows: Collection<Row>,
  noun: string,
  id: string,
): Row {
  const row = rows.get(id);
  return row && rows.isVisible(row, caller) ? row : fail(badRequest(`${noun} ${id} not found.`));
}

/** Finds or makes the port, and returns the load balancer with all that follows from it. */
export function allocateVip(context: Context, wanted: LoadBalancer): LoadBalancer {
  const [port, { subnet_id, ip_address }] = wanted.vip_port_id
    ? givenPort(context, wanted, wanted.vip_port_id)
    : newPort(context, wanted);
  return {
    ...wanted,
    vip_port_id: port.id,
    vip_network_id: port.network_id,
    vip_subnet_id: subnet_id,
    vip_address: ip_address,
    vip_qos_policy_id: wanted.vip_qos_policy_id ?? port.qos_policy_id,
  };
}

/** A port that the user brought stays. */
export function releaseVip({ neutron }: Octavia, { vip_port_id }: LoadBalancer): void {
  const port = neutron.ports.get(vip_port_id);
  if (port?.device_owner === DEVICE_OWNER) removePort(neutron, port);
}

function givenPort(context: Context, { vip_subnet_id, vip_address }: LoadBalancer, id: string): [Port, FixedIp] {
  const port = lookUp(context, context.octavia.neutron.ports, "Port", id);
  if (port.device_id) throw invalid(`Port ${id} is already used by device ${port.device_id} `);
  if (!vip_subnet_id && !vip_address && port.fixed_ips.length !== 1) {
    throw invalid("VIP port's subnet could not be determined. Please specify either a VIP subnet or address.");
  }
  const fixedIp = port.fixed_ips.find(({ subnet_id, ip_address }) =>
    vip_subnet_id ? subnet_id === vip_subnet_id : !vip_address || ip_address === shortest(vip_address),
  );
  return [port, fixedIp ?? fail(invalid("Specified VIP address not found on the specified VIP port."))];
}

function newPort(context: Context, wanted: LoadBalancer): [Port, FixedIp] {
  const { neutron } = context.octavia;
  const { id, project_id, vip_address } = wanted;
  const subnet = chooseSubnet(context, wanted);
  neutron.checkQuota(project_id, "port", neutron.ports.count("project_id", project_id));
  const port = addPort(neutron, neutron.networks.referenced(subnet.network_id), standardFields(project_id), {
    name: `octavia-lb-${id}`,
    admin_state_up: false,
    device_id: `lb-${id}`,
    device_owner: DEVICE_OWNER,
    fixed_ips: [{ subnet_id: subnet.id, ...(vip_address && { ip_address: shortest(vip_address) }) }],
  });
  const fixedIp = port.fixed_ips.find(({ subnet_id }) => subnet_id === subnet.id);
  return [port, fixedIp ?? fail(new Error("The VIP's port has no address."))];
}

function chooseSubnet(context: Context, { vip_network_id, vip_subnet_id, vip_address }: LoadBalancer): Subnet {
  const { networks, subnets } = context.octavia.neutron;
  if (!vip_network_id) {
    if (!vip_subnet_id) throw invalid("VIP must contain one of: vip_port_id, vip_network_id, vip_subnet_id.");
    return lookUp(context, subnets, "Subnet", vip_subnet_id);
  }
  const candidates = subnets.where("network_id", lookUp(context, networks, "Network", vip_network_id).id);
  if (vip_subnet_id) {
    return candidates.find(({ id }) => id === vip_subnet_id) ?? fail(badRequest(`Subnet ${vip_subnet_id} not found.`));
  }
  if (vip_address) {
    const holder = candidates.find(({ cidr }) => contains(parseCidr(cidr), parseAddress(vip_address)));
    return holder ?? fail(invalid("Supplied network does not contain a subnet for VIP address specified."));
  }
  const preferred = candidates.find(({ ip_version }) => ip_version === 4) ?? candidates[0];
  return preferred ?? fail(invalid("Supplied network does not contain a subnet."));
}

function shortest(text: string): string {
  const { version, value } = parseAddress(text);
  return formatAddress(version, value);
}
