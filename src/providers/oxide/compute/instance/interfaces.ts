import type { Planning } from "../../../../sdk/index.ts";
import { completed, type Rack } from "../../client/index.ts";
import { goTime } from "../../fields.ts";
import { type IpVersion, normalIp, versionOf } from "../../networks.ts";
import { vpcSubnets, vpcs } from "../../vpc/api.ts";
import { IP_VERSIONS, type NetworkInterface, networkInterfaces, type Stack } from "../api.ts";
import { ifKnown, inKnownOrder, isSameSet } from "./ids.ts";
import type { AttachedInterface, InstanceSchema, InstanceValues, IpConfig, WantedInterface } from "./schema.ts";

type InterfaceValues = Pick<InstanceValues, "network_interfaces" | "attached_network_interfaces">;

/** An instance's interfaces. Any of the `expected` ones that the list lacks is asked for by name. */
export async function listInterfaces(
  rack: Rack,
  instance: string,
  expected: readonly WantedInterface[] | null,
): Promise<NetworkInterface[]> {
  return completed(
    await rack.list(networkInterfaces, { instance }),
    (expected ?? []).map(({ name }) => name),
    ({ name }) => name,
    (name) => rack.find(networkInterfaces, name, { instance }),
  );
}

/** The request for a new interface. It must name the VPC and the subnet, of which we have the ids. */
export async function interfaceBody(rack: Rack, wanted: WantedInterface): Promise<{ name: string }> {
  const { name, description, vpc_id, subnet_id, ip_config, transit_ips } = wanted;
  const [vpc, subnet] = await Promise.all([rack.get(vpcs, vpc_id), rack.get(vpcSubnets, subnet_id)]);
  // The VPC may have a subnet of its own under the same name.
  if (subnet.vpc_id !== vpc_id.toLowerCase()) {
    throw new Error(`The subnet ${subnet_id} of interface "${name}" is in VPC ${subnet.vpc_id}, not in ${vpc_id}.`);
  }
  const [v4, v6] = IP_VERSIONS.map((version) => {
    const ip = ip_config[version]?.ip;
    const ranges = (transit_ips ?? []).filter((range) => versionOf(range) === version);
    return ip && { ip: ip === "auto" ? { type: "auto" } : { type: "explicit", value: ip }, transit_ips: ranges };
  });
  const stack = v4 && v6 ? { type: "dual_stack", value: { v4, v6 } } : { type: v4 ? "v4" : "v6", value: v4 ?? v6 };
  const body = { name, description, vpc_name: vpc.name, subnet_name: subnet.name, ip_config: stack };
  return body;
}

function stackOf({ ip_stack }: NetworkInterface, version: IpVersion): Stack | undefined {
  if (ip_stack?.type === "dual_stack") return ip_stack.value[version];
  return ip_stack?.type === version ? ip_stack.value : undefined;
}

/** An interface as the configuration that would make exactly it. */
export function asWanted(found: NetworkInterface): WantedInterface & { transit_ips: string[] } {
  const { name, description = "", vpc_id = "", subnet_id = "" } = found;
  const [v4, v6] = IP_VERSIONS.map((version) => stackOf(found, version));
  return {
    ...{ name, description, vpc_id, subnet_id },
    ip_config: { v4: v4 ? { ip: v4.ip } : null, v6: v6 ? { ip: v6.ip } : null },
    transit_ips: [...(v4?.transit_ips ?? []), ...(v6?.transit_ips ?? [])],
  };
}

/** Whether an interface has all that the rack cannot edit. Any address will do for `auto`. */
export function canBecome(actual: WantedInterface, wanted: WantedInterface): boolean {
  const hasAddress = (version: IpVersion): boolean => {
    const [has, wants] = [actual.ip_config[version]?.ip, wanted.ip_config[version]?.ip];
    return has && wants ? wants === "auto" || normalIp(has) === normalIp(wants) : has === wants;
  };
  const isSame = (id: "vpc_id" | "subnet_id"): boolean => actual[id].toLowerCase() === wanted[id].toLowerCase();
  return isSame("vpc_id") && isSame("subnet_id") && IP_VERSIONS.every(hasAddress);
}

export function fulfils(actual: WantedInterface, wanted: WantedInterface): boolean {
  const [has, wants] = [actual.transit_ips, wanted.transit_ips];
  const hasRanges = wants === null || (has !== null && isSameSet(has.map(normalIp), wants.map(normalIp)));
  return (
    actual.name === wanted.name && actual.description === wanted.description && hasRanges && canBecome(actual, wanted)
  );
}

/** Whether these are the wanted interfaces, in any order. */
export function fulfilAll(actual: readonly WantedInterface[], wanted: readonly WantedInterface[]): boolean {
  return actual.length === wanted.length && wanted.every((each) => actual.some((one) => fulfils(one, each)));
}

/** Keeps the known order, and `auto`, of which the rack has no record. */
export function reportInterfaces(
  state: InterfaceValues,
  found: NetworkInterface[],
  imported: boolean,
): InterfaceValues {
  const known = state.network_interfaces ?? [];
  const order = [...known, ...found.filter(({ primary }) => primary)].map(({ name }) => name);
  const network_interfaces = inKnownOrder(found, order, ({ name }) => name).map((each) => {
    const actual = asWanted(each);
    const was = known.find(({ name }) => name === each.name);
    const address = (version: IpVersion): IpConfig[IpVersion] =>
      actual.ip_config[version] && was?.ip_config?.[version]?.ip === "auto"
        ? { ip: "auto" }
        : actual.ip_config[version];
    const transit_ips = imported || was?.transit_ips ? actual.transit_ips : null;
    return { ...actual, ip_config: { v4: address("v4"), v6: address("v6") }, transit_ips };
  });
  const attached_network_interfaces = Object.fromEntries(found.map((each) => [each.name, asAttached(each)]));
  return { network_interfaces, attached_network_interfaces };
}

function asAttached(found: NetworkInterface): AttachedInterface {
  const { name, description, vpc_id, subnet_id, ip_config } = asWanted(found);
  return {
    ...{ id: found.id, name, description, vpc_id, subnet_id, ip_stack: ip_config },
    instance_id: found.instance_id ?? null,
    primary: found.primary ?? null,
    mac_address: found.mac ?? null,
    time_created: goTime(found.time_created) ?? null,
    time_modified: goTime(found.time_modified) ?? null,
  };
}

/** Plans nothing for another order, nor for writing out the address that `auto` gave, nor for the reverse. */
export function planInterfaces({ config, prior, planned }: Planning<InstanceSchema>): void {
  planned.network_interfaces = config.network_interfaces;
  const wanted = ifKnown<WantedInterface[] | null>(config.network_interfaces);
  if (!wanted || !prior?.network_interfaces) return;
  const actual = prior.network_interfaces.map((each) => {
    const held = prior.attached_network_interfaces?.[each.name]?.ip_stack;
    return { ...each, ip_config: (held as IpConfig | undefined) ?? each.ip_config };
  });
  if (fulfilAll(actual, wanted)) planned.network_interfaces = prior.network_interfaces;
}
