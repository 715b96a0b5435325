import { omit } from "../../core/json.ts";
import { owns } from "../api/call.ts";
import { badRequest, conflict, forbidden } from "../api/errors.ts";
import { type CreateInput, computed, editable, required, type UpdateInput } from "./attributes.ts";
import * as check from "./checks.ts";
import { badResourceRequest, disallowed, invalidInput } from "./errors.ts";
import { isAutoAddressed } from "./ipam.ts";
import { defineKind, type Resource } from "./kind.ts";
import { DEVICE_OWNER, type DhcpOption, type FixedIp, type Network, type Port, type Standard } from "./model.ts";
import { autoAddress, chooseAddresses, takesAutoAddresses } from "./port-addresses.ts";
import { addPort, checkPort, portStatus, removePort, setAddresses } from "./port-store.ts";
import { checkQosPolicy } from "./qos-policy.ts";
import type { Context, Neutron } from "./state.ts";
import { checkNotTrunked, trunkDetails } from "./trunk.ts";

const DNS_DOMAIN = "simulator.test.";
const MAX_ADDRESS_PAIRS = 10;
const VNIC_TYPES = [
  "normal",
  "direct",
  "direct-physical",
  "macvtap",
  "baremetal",
  "virtio-forwarder",
  "smart-nic",
  "vdpa",
  "remote-managed",
];

const addressPair = check.dictionary({ ip_address: check.addressOrCidr, mac_address: check.macAddress }, "ip_address");
const dhcpOption = check.dictionary(
  { opt_name: check.text, opt_value: check.nullable(check.text), ip_version: check.oneOf(4, 6) },
  "opt_name",
  "opt_value",
);

const attributes = {
  network_id: required(check.uuid),
  name: editable(check.text),
  admin_state_up: editable(check.boolean),
  mac_address: editable(check.macAddress),
  fixed_ips: editable(check.list(check.dictionary({ subnet_id: check.uuid, ip_address: check.address }))),
  device_id: editable(check.text),
  device_owner: editable(check.text),
  port_security_enabled: editable(check.boolean, { extension: "port-security" }),
  security_groups: editable(check.list(check.uuid), { extension: "security-group" }),
  allowed_address_pairs: editable(check.list(addressPair), { extension: "allowed-address-pairs" }),
  extra_dhcp_opts: editable(check.list(dhcpOption), { extension: "extra_dhcp_opt" }),
  qos_policy_id: editable(check.nullable(check.uuid), { extension: "qos" }),
  dns_name: editable(check.dnsName, { extension: "dns-integration" }),
  dns_domain: editable(check.dnsDomain, { extension: "dns-domain-ports" }),
  "binding:vnic_type": editable(check.oneOf(...VNIC_TYPES), { extension: "binding" }),
  "binding:host_id": editable((value, name) => check.text(value ?? "", name), { extension: "binding", admin: "see" }),
  "binding:profile": editable((value, name) => check.anyDictionary(value ?? {}, name), {
    extension: "binding",
    role: "service",
    admin: "see",
  }),
  "binding:vif_type": computed({ extension: "binding", admin: "see" }),
  "binding:vif_details": computed({ extension: "binding", admin: "see" }),
  status: computed(),
  trunk_details: computed({ extension: "trunk-details" }),
  ip_allocation: computed({ extension: "ip_allocation" }),
  dns_assignment: computed({ extension: "dns-integration" }),
  qos_network_policy_id: computed({ extension: "qos" }),
};

type Changes = UpdateInput<typeof attributes>;

export const ports: Resource = defineKind({
  singular: "port",
  plural: "ports",
  attributes,
  collection: (neutron) => neutron.ports,
  create,
  update,
  remove({ neutron }, port) {
    if (isHeldByRouterService(neutron, port) || neutron.lbaas.vips.count("port_id", port.id) > 0) {
      throw conflict(
        `Port ${port.id} cannot be deleted directly via the port API: has device owner ${port.device_owner}.`,
        "ServicePortInUse",
      );
    }
    checkNotTrunked(neutron, port);
    removePort(neutron, port);
  },
  view: ({ neutron }, port) => ({
    status: portStatus(port),
    trunk_details: trunkDetails(neutron, port),
    "binding:vif_type": port["binding:host_id"] ? "ovs" : "unbound",
    "binding:vif_details": port["binding:host_id"] ? { port_filter: true, connectivity: "l2" } : {},
    qos_network_policy_id: neutron.networks.referenced(port.network_id).qos_policy_id,
    dns_assignment: port.fixed_ips.map(({ ip_address }) => {
      const hostname = port.dns_name.split(".")[0] || `host-${ip_address.replace(/[.:]/g, "-")}`;
      return { ip_address, hostname, fqdn: `${hostname}.${DNS_DOMAIN}` };
    }),
  }),
});

function create(context: Context, input: CreateInput<typeof attributes>, standard: Standard): Port {
  const { neutron, caller } = context;
  const network = neutron.networks.find(input.network_id, caller);
  if (!owns(caller, network.project_id) && !neutron.rbac.allows(network, caller.projectId)) {
    throw forbidden(`Tenant ${caller.projectId} not allowed to create port on this network`);
  }
  checkInput(context, "create_port", network, input);
  const port = addPort(neutron, network, standard, {
    ...omit(input, "network_id", "extra_dhcp_opts", "allowed_address_pairs"),
    ...(input.security_groups && { security_groups: [...new Set(input.security_groups)] }),
    extra_dhcp_opts: mergeDhcpOptions([], input),
    allowed_address_pairs: addressPairs(input, ""),
  });
  // A pair's MAC address defaults to the port's, which is known only now.
  return neutron.ports.update(port, { allowed_address_pairs: addressPairs(input, port.mac_address) });
}

function update(context: Context, port: Port, input: Changes): Partial<Port> {
  const { neutron, caller } = context;
  if (input.mac_address !== undefined && !caller.isAdmin) throw disallowed("update_port", "mac_address");
  checkInput(context, "update_port", neutron.networks.referenced(port.network_id), input);
  const next: Port = {
    ...port,
    ...omit(input, "fixed_ips"),
    security_groups: [...new Set(input.security_groups ?? port.security_groups)],
    extra_dhcp_opts: mergeDhcpOptions(port.extra_dhcp_opts, input),
    allowed_address_pairs: input.allowed_address_pairs
      ? addressPairs(input, input.mac_address ?? port.mac_address)
      : port.allowed_address_pairs,
  };
  if (!next.port_security_enabled && !input.security_groups && port.security_groups.length > 0) {
    throw conflict(
      "Port has security group associated. Cannot disable port security or ip address until security group is removed",
      "PortSecurityPortHasSecurityGroup",
    );
  }
  if (next.mac_address !== port.mac_address && port["binding:host_id"]) {
    throw conflict(`Unable to complete operation on port ${port.id}, port is already bound`, "PortBound");
  }
  checkPort(neutron, next);
  setAddresses(neutron, port, nextAddresses(neutron, port, next, input));
  return omit(next, "fixed_ips");
}

function nextAddresses(neutron: Neutron, port: Port, next: Port, { fixed_ips: wanted }: Changes): FixedIp[] {
  if (wanted && port.device_owner === DEVICE_OWNER.routerInterface && isHeldByRouterService(neutron, port)) {
    throw badResourceRequest("port", "Can not change the IP address of a router interface");
  }
  const chosen = wanted ? chooseAddresses(neutron, port, wanted) : port.fixed_ips;
  const isAutomatic = (ip: FixedIp): boolean =>
    takesAutoAddresses(port) && isAutoAddressed(neutron.subnets.referenced(ip.subnet_id));
  // An automatic address follows the MAC address, and stays even if the request leaves it out.
  const automatic = new Set([...chosen, ...port.fixed_ips].filter(isAutomatic).map((ip) => ip.subnet_id));
  return [
    ...chosen.filter((ip) => !isAutomatic(ip)),
    ...[...automatic].map((id) => autoAddress(neutron.subnets.referenced(id), next)),
  ];
}

function checkInput(context: Context, action: string, network: Network, input: Changes): void {
  const { neutron, caller } = context;
  if (!owns(caller, network.project_id)) {
    const reserved = (["mac_address", "port_security_enabled", "allowed_address_pairs"] as const).find(
      (name) => name in input,
    );
    if (reserved) throw disallowed(action, reserved);
    if (input.fixed_ips?.some((ip) => ip.ip_address)) throw disallowed(action, "fixed_ips:ip_address");
    if (input.device_owner?.startsWith("network:")) throw disallowed(action, "device_owner");
  }
  for (const id of input.security_groups ?? []) neutron.securityGroups.find(id, caller);
  checkQosPolicy(context, input.qos_policy_id);
  if (input.dns_name?.endsWith(".") && !input.dns_name.endsWith(`.${DNS_DOMAIN}`)) {
    throw invalidInput(`The dns_name passed is a FQDN. Its higher level labels must be equal to ${DNS_DOMAIN}`);
  }
}

function addressPairs({ allowed_address_pairs = [] }: Changes, portMac: string): Port["allowed_address_pairs"] {
  if (allowed_address_pairs.length > MAX_ADDRESS_PAIRS) {
    throw badRequest(
      `The number of allowed address pair exceeds the maximum ${MAX_ADDRESS_PAIRS}.`,
      "AllowedAddressPairExhausted",
    );
  }
  const pairs = allowed_address_pairs.map(({ ip_address, mac_address = portMac }) => ({ mac_address, ip_address }));
  const repeated = pairs.find((pair, position) =>
    pairs
      .slice(0, position)
      .some((other) => other.ip_address === pair.ip_address && other.mac_address === pair.mac_address),
  );
  if (!repeated) return pairs;
  throw badRequest(
    `Request contains duplicate address pair: mac_address ${repeated.mac_address} ip_address ${repeated.ip_address}.`,
    "DuplicateAddressPairInRequest",
  );
}

/** Options that the request does not name stay, and a null value deletes one. */
function mergeDhcpOptions(existing: readonly DhcpOption[], { extra_dhcp_opts = [] }: Changes): DhcpOption[] {
  const options = new Map(existing.map((option) => [`${option.ip_version} ${option.opt_name}`, option]));
  for (const { opt_name, opt_value, ip_version = 4 } of extra_dhcp_opts) {
    if (opt_value === null) options.delete(`${ip_version} ${opt_name}`);
    else options.set(`${ip_version} ${opt_name}`, { opt_name, opt_value, ip_version });
  }
  return [...options.values()];
}

function isHeldByRouterService(neutron: Neutron, port: Port): boolean {
  const holder = neutron.routers.get(port.device_id) ?? neutron.floatingIps.get(port.device_id);
  return holder !== undefined && port.device_owner.startsWith("network:");
}
