/** Making, changing and deleting ports: shared by the port API, routers, floating IPs and Nova. */
import { randomBytes } from "node:crypto";
import { badRequest, conflict } from "../api/errors.ts";
import type { FixedIp, Network, Port, PortForwarding, Standard } from "./model.ts";
import { type AddressRequest, chooseAddresses } from "./port-addresses.ts";
import { defaultSecurityGroup } from "./security-group.ts";
import type { Neutron } from "./state.ts";

export type PortFields = Partial<Omit<Port, keyof Standard | "network_id" | "fixed_ips">> & {
  readonly fixed_ips?: readonly AddressRequest[];
};

export function addPort(neutron: Neutron, network: Network, standard: Standard, fields: PortFields): Port {
  // The cloud's own ports, such as a router's, are trusted and not filtered.
  const isTrusted = fields.device_owner?.startsWith("network:") ?? false;
  const draft: Port = {
    ...standard,
    name: "",
    network_id: network.id,
    admin_state_up: true,
    mac_address: unusedMacAddress(neutron),
    ip_allocation: fields.fixed_ips?.length === 0 ? "none" : "immediate",
    device_id: "",
    device_owner: "",
    port_security_enabled: network.port_security_enabled && !isTrusted,
    security_groups: [],
    allowed_address_pairs: [],
    extra_dhcp_opts: [],
    qos_policy_id: null,
    dns_name: "",
    dns_domain: "",
    "binding:host_id": "",
    "binding:vnic_type": "normal",
    "binding:profile": {},
    ...fields,
    fixed_ips: [],
  };
  checkPort(neutron, draft);
  const fixed_ips = chooseAddresses(neutron, draft, fields.fixed_ips);
  const getsDefaultGroup = draft.port_security_enabled && !isTrusted && fields.security_groups === undefined;
  const security_groups = getsDefaultGroup
    ? [defaultSecurityGroup(neutron, draft.project_id).id]
    : draft.security_groups;
  neutron.ipam.assign(draft.id, [], fixed_ips);
  return neutron.ports.add({ ...draft, fixed_ips, security_groups });
}

/** Refuses a port, new or as it would be after a change, whose settings contradict each other or another port's. */
export function checkPort(neutron: Neutron, port: Port): void {
  const twins = neutron.ports.where("mac_address", port.mac_address);
  if (twins.some((twin) => twin.id !== port.id && twin.network_id === port.network_id)) {
    throw conflict(
      `Unable to complete operation for network ${port.network_id}. The mac address ${port.mac_address} is in use.`,
      "MacAddressInUse",
    );
  }
  if (!port.port_security_enabled && port.security_groups.length > 0) {
    throw badRequest(
      "Port security must be enabled and port must have an IP address in order to use security groups.",
      "PortSecurityAndIPRequiredForSecurityGroups",
    );
  }
  if (!port.port_security_enabled && port.allowed_address_pairs.length > 0) {
    throw conflict(
      "Port Security must be enabled in order to have allowed address pairs on a port.",
      "AddressPairAndPortSecurityRequired",
    );
  }
  if (new Set(port.security_groups.map((id) => neutron.securityGroups.referenced(id).stateful)).size > 1) {
    throw conflict(
      "Error Cannot apply both stateful and stateless security groups on the same port at the same time " +
        "while attempting the operation.",
      "SecurityGroupConflict",
    );
  }
}

export function setAddresses(neutron: Neutron, port: Port, fixed_ips: readonly FixedIp[]): void {
  neutron.ipam.assign(port.id, port.fixed_ips, fixed_ips);
  neutron.ports.update(port, { fixed_ips });
  for (const forwarding of neutron.portForwardings.where("internal_port_id", port.id)) {
    if (!fixed_ips.some((ip) => ip.ip_address === forwarding.internal_ip_address))
      removeForwarding(neutron, forwarding);
  }
}

/** A floating IP belongs to a router for as long as it forwards anything. */
export function removeForwarding(neutron: Neutron, forwarding: PortForwarding): void {
  neutron.portForwardings.delete(forwarding);
  const floatingIp = neutron.floatingIps.referenced(forwarding.floatingip_id);
  const isLast = neutron.portForwardings.count("floatingip_id", floatingIp.id) === 0;
  neutron.floatingIps.revise(floatingIp, isLast ? { router_id: null } : {});
}

export function removePort(neutron: Neutron, port: Port): void {
  for (const floatingIp of neutron.floatingIps.where("port_id", port.id)) {
    neutron.floatingIps.revise(floatingIp, { port_id: null, fixed_ip_address: null, router_id: null });
  }
  neutron.fwaas.forgetPort(port.id);
  setAddresses(neutron, port, []);
  neutron.ports.delete(port);
}

/** No agent reports on the other ports, so only one that is bound to a host comes up. */
export function portStatus(port: Port): string {
  return port.admin_state_up && port["binding:host_id"] && port.device_owner ? "ACTIVE" : "DOWN";
}

function unusedMacAddress(neutron: Neutron): string {
  const mac = `fa:16:3e${randomBytes(3).toString("hex").replace(/../g, ":$&")}`;
  return neutron.ports.count("mac_address", mac) === 0 ? mac : unusedMacAddress(neutron);
}
