import { contains, eui64, formatAddress, type IpVersion, parseAddress, parseCidr } from "../../core/ip.ts";
import { type ApiError, badRequest, conflict, fail } from "../api/errors.ts";
import { invalidInput } from "./errors.ts";
import { hostRange, isAutoAddressed } from "./ipam.ts";
import { DEVICE_OWNER, type FixedIp, type Port, type Subnet } from "./model.ts";
import type { Neutron } from "./state.ts";

export type AddressRequest = Partial<FixedIp>;
type Requester = Pick<Port, "id" | "network_id" | "mac_address" | "device_owner" | "fixed_ips">;

/** Works out a port's addresses without taking them. Without a request it gets one of each IP version. */
export function chooseAddresses(
  neutron: Neutron,
  port: Requester,
  wanted: readonly AddressRequest[] | undefined,
): FixedIp[] {
  const subnets = neutron.subnets.where("network_id", port.network_id);
  const chosen = wanted ? chooseWanted(neutron, port, subnets, wanted) : chooseAny(neutron, port, subnets, [4, 6]);
  const isNew = !neutron.ports.get(port.id);
  if (!isNew || wanted?.length === 0 || !takesAutoAddresses(port)) return chosen;
  const automatic = subnets.filter(
    (subnet) => isAutoAddressed(subnet) && !chosen.some((ip) => ip.subnet_id === subnet.id),
  );
  return [...chosen, ...automatic.map((subnet) => autoAddress(subnet, port))];
}

export function takesAutoAddresses({ device_owner }: Pick<Port, "device_owner">): boolean {
  return device_owner !== DEVICE_OWNER.routerInterface && device_owner !== DEVICE_OWNER.floatingIp;
}

export function autoAddress(subnet: Subnet, port: Pick<Port, "mac_address">): FixedIp {
  return { subnet_id: subnet.id, ip_address: formatAddress(6, eui64(parseCidr(subnet.cidr), port.mac_address)) };
}

function chooseAny(
  neutron: Neutron,
  port: Requester,
  subnets: readonly Subnet[],
  versions: readonly IpVersion[],
): FixedIp[] {
  // Subnets reserved for this kind of device come first, and those reserved for others are out.
  const usable = [
    ...subnets.filter((subnet) => subnet.service_types.includes(port.device_owner)),
    ...subnets.filter((subnet) => subnet.service_types.length === 0),
  ];
  if (subnets.length > 0 && usable.length === 0) {
    throw badRequest(
      `No valid service subnet for the given device owner: ${port.device_owner}`,
      "InvalidSubnetServiceType",
    );
  }
  return (port.device_owner === DEVICE_OWNER.floatingIp ? [4] : versions).flatMap((version) => {
    const candidates = usable.filter((subnet) => subnet.ip_version === version && !isAutoAddressed(subnet));
    for (const subnet of candidates) {
      const ip = neutron.ipam.findFree(subnet, []);
      if (ip) return [ip];
    }
    return candidates.length === 0 ? [] : fail(exhausted(port));
  });
}

function chooseWanted(
  neutron: Neutron,
  port: Requester,
  subnets: readonly Subnet[],
  wanted: readonly AddressRequest[],
): FixedIp[] {
  const requests = wanted.map((request) => ({ ...request, subnet: subnetOf(neutron, port, subnets, request) }));
  const chosen: FixedIp[] = [];
  // Named addresses go first, so that a free choice cannot take one of them.
  for (const { subnet, ip_address } of requests) {
    if (ip_address !== undefined) chosen.push(checkNamed(neutron, port, subnet, ip_address, chosen));
  }
  for (const { subnet } of requests.filter((request) => request.ip_address === undefined)) {
    const kept = port.fixed_ips.find(
      (ip) => ip.subnet_id === subnet.id && !chosen.some((other) => other.ip_address === ip.ip_address),
    );
    const ip = isAutoAddressed(subnet) ? autoAddress(subnet, port) : (kept ?? neutron.ipam.findFree(subnet, chosen));
    chosen.push(ip ?? fail(exhausted(port)));
  }
  return chosen;
}

function subnetOf(neutron: Neutron, port: Requester, subnets: readonly Subnet[], request: AddressRequest): Subnet {
  const { subnet_id, ip_address } = request;
  if (subnet_id !== undefined) {
    const subnet = neutron.subnets.referenced(subnet_id);
    if (subnet.network_id === port.network_id) return subnet;
    throw invalidInput(
      `Failed to create port on network ${port.network_id}, because fixed_ips included invalid subnet ${subnet_id}`,
    );
  }
  if (ip_address === undefined) throw invalidInput("IP allocation requires subnet_id or ip_address");
  const message = `IP address ${ip_address} is not a valid IP for any of the subnets on the specified network.`;
  return subnets.find((subnet) => admits(subnet, ip_address)) ?? fail(badRequest(message, "InvalidIpForNetwork"));
}

function checkNamed(
  neutron: Neutron,
  port: Requester,
  subnet: Subnet,
  ip_address: string,
  chosen: readonly FixedIp[],
): FixedIp {
  const ip = { subnet_id: subnet.id, ip_address };
  const holder = neutron.ipam.holderOf(ip);
  if (!admits(subnet, ip_address)) {
    throw badRequest(`IP address ${ip_address} is not a valid IP for the specified subnet.`, "InvalidIpForSubnet");
  }
  if (
    isAutoAddressed(subnet) &&
    takesAutoAddresses(port) &&
    holder !== port.id &&
    ip_address !== autoAddress(subnet, port).ip_address
  ) {
    throw badRequest(
      `IPv6 address ${ip_address} cannot be directly assigned to a port on subnet ${subnet.id} ` +
        "as the subnet is configured for automatic addresses",
      "AllocationOnAutoAddressSubnet",
    );
  }
  if ((holder ?? port.id) !== port.id || chosen.some((other) => other.ip_address === ip_address)) {
    throw conflict(`IP address ${ip_address} already allocated in subnet ${subnet.id}`, "IpAddressAlreadyAllocated");
  }
  return ip;
}

function admits(subnet: Subnet, text: string): boolean {
  const [cidr, address] = [parseCidr(subnet.cidr), parseAddress(text)];
  return text === subnet.gateway_ip ? contains(cidr, address) : contains({ ...cidr, ...hostRange(cidr) }, address);
}

function exhausted(port: Requester): ApiError {
  return conflict(`No more IP addresses available on network ${port.network_id}.`, "IpAddressGenerationFailure");
}
