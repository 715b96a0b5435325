// A NIC has two spellings, in HCL and on the wire: v4.0's, and the unions of v4.2. State always holds both.
import { isIPv4 } from "node:net";
import { isRecord } from "../../../http/message.ts";
import { ArgumentError, computedOnly, type Field, int, list, type Schema, UNKNOWN } from "../../../sdk/index.ts";
import { overlay } from "../declare.ts";
import { type Body, count, flag, many, one, text, v4, variant } from "../wire.ts";
import { typeName } from "./api.ts";
import { at, type Block, blockAt, blocksOf, isKnown, satisfies, textAt } from "./blocks.ts";
import { reference } from "./storage-schema.ts";

export const macAddress: Field<string | null> = text("The MAC address.")
  .check((mac) => (/^[\da-f]{2}(:[\da-f]{2}){5}$/i.test(mac) ? undefined : "must be like 50:6b:8d:00:00:01"))
  .comparedAs((mac) => mac.toLowerCase());

const link = { mac_address: macAddress, is_connected: flag("Whether the link is up.") };
const ethernet = {
  ...link,
  model: text("The emulated hardware.").oneOf("VIRTIO", "E1000"),
  num_queues: int("How many pairs of queues it has.").default(1),
};
const physical = { ...link, host_pcie_device_reference: reference("The host's network card.") };

const address = {
  value: text("The address.").check((ip) => (isIPv4(ip) ? undefined : "must be an IPv4 address")),
  prefix_length: count("The length of its prefix."),
};
const learned = computedOnly({
  ipv4_info: one("What the guest is seen to use.", { learned_ip_addresses: many("Its IPv4 addresses.", address) }),
  ipv6_info: one("What the guest is seen to use.", { learned_ipv6_addresses: many("Its IPv6 addresses.", address) }),
});
const onSubnet = {
  subnet: reference("The subnet."),
  vlan_mode: text("Whether it carries one VLAN or several.").oneOf("ACCESS", "TRUNK"),
  trunked_vlans: list(int(), "The VLANs of a trunk.")
    .optional()
    .computed()
    .comparedAs((vlans) => vlans.toSorted()),
  should_allow_unknown_macs: flag("Whether it receives traffic for other MAC addresses."),
  ipv4_config: one("Its addresses on a managed subnet.", {
    should_assign_ip: flag("Whether Prism gives it an address."),
    ip_address: one("The primary address.", address),
    secondary_ip_address_list: many("Further addresses.", address),
  }),
  ipv4_info: learned.ipv4_info,
};
const network = {
  ...onSubnet,
  nic_type: text("Its role.").oneOf("NORMAL_NIC", "DIRECT_NIC", "NETWORK_FUNCTION_NIC", "SPAN_DESTINATION_NIC"),
  network_function_chain: reference("The service chain that its traffic passes."),
  network_function_nic_type: text("Its place in a network function.").oneOf("INGRESS", "EGRESS", "TAP"),
};

export const nicFields: Schema = {
  ext_id: text("The NIC's id."),
  backing_info: one("The older spelling of `nic_backing_info.virtual_ethernet_nic`.", ethernet),
  network_info: one("The older spelling of `nic_network_info.virtual_ethernet_nic_network_info`.", network),
  nic_backing_info: one("The device that the guest sees.", {
    virtual_ethernet_nic: variant(typeName("VirtualEthernetNic"), "An emulated card.", ethernet),
    sriov_nic: variant(typeName("SriovNic"), "An SR-IOV function. Needs API v4.2.", {
      ...physical,
      sriov_profile_reference: reference("The NIC profile."),
    }),
    dp_offload_nic: variant(typeName("DpOffloadNic"), "A card with an offloaded data path. Needs API v4.2.", {
      ...physical,
      dp_offload_profile_reference: reference("The NIC profile."),
    }),
  }),
  nic_network_info: one("What it is connected to.", {
    virtual_ethernet_nic_network_info: variant(typeName("VirtualEthernetNicNetworkInfo"), "For an emulated card.", {
      ...network,
      ...learned,
    }),
    sriov_nic_network_info: variant(typeName("SriovNicNetworkInfo"), "For SR-IOV.", { vlan_id: count("The VLAN.") }),
    dp_offload_nic_network_info: variant(typeName("DpOffloadNicNetworkInfo"), "For an offloaded data path.", {
      ...onSubnet,
      ...learned,
    }),
  }),
};

const SPELLINGS = [
  { older: "backing_info", union: "nic_backing_info", member: "virtual_ethernet_nic" },
  { older: "network_info", union: "nic_network_info", member: "virtual_ethernet_nic_network_info" },
] as const;

/** The member that one of the unions holds, whichever it is. */
function memberOf(nic: Block, union: string): Block | undefined {
  return Object.values(blockAt(nic, union) ?? {}).flatMap(blocksOf)[0];
}

export const backingOf = (nic: Block): Block | undefined => memberOf(nic, "nic_backing_info");
export const networkOf = (nic: Block): Block | undefined => memberOf(nic, "nic_network_info");

export function isPhysical(nic: Block): boolean {
  return SPELLINGS.some(({ union, member }) =>
    Object.entries(blockAt(nic, union) ?? {}).some(([name, value]) => name !== member && blocksOf(value).length > 0),
  );
}

/** Says under each spelling what either says. The newer one prevails. */
export function inBothSpellings(nic: Block): Block {
  const result = { ...nic };
  if (isPhysical(nic)) return result;
  for (const { older, union, member } of SPELLINGS) {
    const [old, current] = [blockAt(nic, older), blockAt(nic, `${union}.${member}`)];
    if (nic[older] === UNKNOWN || at(nic, `${union}.${member}`) === UNKNOWN) {
      Object.assign(result, { [older]: UNKNOWN, [union]: UNKNOWN });
    } else if (old || current) {
      const merged = [{ ...old, ...current }];
      Object.assign(result, { [older]: merged, [union]: [{ ...blockAt(nic, union), [member]: merged }] });
    }
  }
  return result;
}

export function checkSpellings(nic: Block, index: number): void {
  for (const { older, union, member } of SPELLINGS) {
    const [spec, current] = [nicFields[older]?.spec, at(nic, `${union}.${member}`)];
    if (!spec || !nic[older] || !isKnown([nic[older], current])) continue;
    if (isPhysical(nic) || !satisfies(spec, nic[older], current, true)) {
      throw new ArgumentError(["nics", index, older], `${older} and ${union} disagree. Keep one of them.`);
    }
  }
}

export function changesSubnet(wanted: Block, prior: Block): boolean {
  const subnet = at(networkOf(wanted), "subnet.ext_id");
  return subnet !== undefined && subnet !== textAt(networkOf(prior), "subnet.ext_id");
}

/** The NIC to send, in the one spelling that the version prefers: what is `wanted`, over what Prism has. */
export function nicBody(wanted: Block, version: string, found: Body = {}): Body {
  const { backingInfo, networkInfo, nicBackingInfo, nicNetworkInfo } = v4.encode(nicFields, wanted);
  const [changes, other, networkKey] =
    version === "v4.0"
      ? [{ backingInfo, networkInfo }, ["nicBackingInfo", "nicNetworkInfo"], "networkInfo"]
      : [{ nicBackingInfo, nicNetworkInfo }, ["backingInfo", "networkInfo"], "nicNetworkInfo"];
  const base = structuredClone(found);
  for (const key of other) delete base[key];

  const [asked, held] = [networkOf(wanted), base[networkKey]];
  if (asked && isRecord(held)) {
    const subnet = textAt(asked, "subnet.ext_id");
    // An address belongs to its subnet.
    if (subnet && subnet !== textAt(held, "subnet.extId")) delete held.ipv4Config;
    if (asked.trunked_vlans || asked.vlan_mode === "ACCESS") delete held.trunkedVlans;
  }
  return overlay(base, Object.fromEntries(Object.entries(changes).filter(([, part]) => part)));
}

export function hasAddress(nic: Block): boolean {
  const paths = ["ipv4_config.ip_address.value", "ipv4_info.learned_ip_addresses.value"];
  return paths.some((path) => textAt(networkOf(nic), path));
}

/** What the guest is seen to use comes and goes with its power and its link. */
export function withUnknownAddresses(block: Block): Block {
  const replace = (name: string, value: unknown): unknown => {
    if (Object.hasOwn(learned, name)) return UNKNOWN;
    return Array.isArray(value) && value.every(isRecord) ? value.map(withUnknownAddresses) : value;
  };
  return Object.fromEntries(Object.entries(block).map(([name, value]) => [name, replace(name, value)]));
}
