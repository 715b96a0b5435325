// A VM's network interfaces.
import { isIP } from "node:net";
import {
  computedOnly,
  type Draft,
  type Field,
  list,
  object,
  type Planning,
  string,
  UNKNOWN,
  type Values,
} from "../../../sdk/index.ts";
import { decodeReference, encodeReference, reference } from "../intent.ts";
import { type Body, count, many, text, v3 } from "../wire.ts";
import type { WireNic } from "./api.ts";
import { changesBetween, editDevices, type Fit, matchInTiers } from "./devices.ts";
import { notNegative } from "./disks.ts";
import { isStated, known, referenceOr, statedOr } from "./drafts.ts";
import type { VmSchema } from "./schema.ts";

const TRUE = ["true", "True", "TRUE", "t", "T", "1"];
const FALSE = ["false", "False", "FALSE", "f", "F", "0"];

const fields = {
  uuid: text("The interface's id."),
  subnet_uuid: string("Its subnet's id.").optional().local(),
  subnet_name: text("Its subnet's name. It does not choose the subnet.").local(),
  mac_address: text("Its MAC address.").comparedAs((mac) => mac.toLowerCase()),
  nic_type: text("Its kind, such as `NORMAL_NIC`."),
  model: text("The card that the guest sees.").oneOf("VIRTIO", "E1000"),
  num_queues: count("The number of transmit and receive queue pairs.").check(notNegative),
  is_connected: string("Whether the link is up.")
    .default("true")
    .local()
    .check((value) => ([...TRUE, ...FALSE].includes(value) ? undefined : "must be true or false"))
    .comparedAs((value) => String(TRUE.includes(value))),
  network_function_nic_type: text("Its role in a network function.").oneOf("INGRESS", "EGRESS", "TAP"),
  network_function_chain_reference: reference("The network function chain that its traffic passes."),
  ip_endpoint_list: many(
    "An address. On a subnet that Prism does not manage, these are what the guest was seen to use.",
    {
      ip: text("The address.").check((ip) => (isIP(ip) ? undefined : "must be an IP address")),
      type: string("`ASSIGNED` by Prism, or `LEARNED` from the guest.").default("ASSIGNED").oneOf("ASSIGNED"),
    },
  ).local(),
};
const statusFields = computedOnly({ ...fields, floating_ip: text("The floating address that leads to it.") });

export type Nic = Values<typeof fields>;
export type NicStatus = Values<typeof statusFields>;
type NicDraft = Draft<Nic>;

export const nic_list: Field<Nic[]> = many(
  "A network interface. Without any such block, the VM's interfaces are left alone.",
  fields,
)
  .identifiedBy("uuid")
  .local();

export const nic_list_status: Field<NicStatus[] | null> = list(
  object(statusFields),
  "The interfaces as they are now, with every address that the guest was seen to use.",
)
  .computed()
  .local();

const macOf = (nic: NicDraft): string | undefined => known(nic.mac_address)?.toLowerCase() || undefined;

function ipsOf(nic: NicDraft): (string | typeof UNKNOWN)[] {
  if (nic.ip_endpoint_list === UNKNOWN) return [UNKNOWN];
  return nic.ip_endpoint_list.flatMap((endpoint) => (endpoint === UNKNOWN ? UNKNOWN : endpoint.ip || []));
}

const sharesSubnet: Fit<NicDraft> = (block, nic) => !known(block.uuid) && block.subnet_uuid === nic.subnet_uuid;

/** How a block finds its interface. One that names another subnet, and no id or MAC address, is a new interface. */
export const NIC_TIERS: readonly Fit<NicDraft>[] = [
  (block, nic) => !!block.uuid && block.uuid === nic.uuid,
  (block, nic) => !known(block.uuid) && !!macOf(block) && macOf(block) === macOf(nic),
  (block, nic) => sharesSubnet(block, nic) && ipsOf(block).some((ip) => ipsOf(nic).includes(ip)),
  sharesSubnet,
];

export function isSameNic(a: NicDraft, b: NicDraft): boolean {
  return a.uuid && b.uuid ? a.uuid === b.uuid : !!macOf(a) && macOf(a) === macOf(b);
}

export function planNics({ config, prior, planned }: Planning<VmSchema>): void {
  if (!prior || config.nic_list === UNKNOWN || config.nic_list.length === 0) return;
  const blocks = config.nic_list.filter((block) => block !== UNKNOWN);
  // A subnet that is not known yet may turn out to be the one that an interface is on.
  if (
    blocks.length < config.nic_list.length ||
    blocks.some((block) => [block.uuid, block.subnet_uuid].includes(UNKNOWN))
  ) {
    planned.nic_list = UNKNOWN;
    return;
  }
  const matches = matchInTiers<NicDraft>(blocks, prior.nic_list, NIC_TIERS);
  planned.nic_list = blocks.map((block, position) => planNic(block, prior.nic_list[matches[position]?.index ?? -1]));
}

function planNic(block: NicDraft, nic: Nic | undefined): NicDraft {
  const inSameSubnet = nic && (block.subnet_uuid || "") === (nic.subnet_uuid || "") ? nic : undefined;
  const is_connected = block.is_connected || "true";
  const isLinkKept = nic && is_connected !== UNKNOWN && TRUE.includes(is_connected) === TRUE.includes(nic.is_connected);
  const isMacKept = nic && macOf(block) && macOf(block) === macOf(nic);
  return {
    uuid: statedOr(block.uuid, nic?.uuid),
    subnet_uuid: inSameSubnet ? inSameSubnet.subnet_uuid : block.subnet_uuid,
    subnet_name: inSameSubnet ? inSameSubnet.subnet_name : statedOr(block.subnet_name, undefined),
    mac_address: isMacKept ? nic.mac_address : statedOr(block.mac_address, nic?.mac_address),
    nic_type: statedOr(block.nic_type, nic?.nic_type),
    model: statedOr(block.model, nic?.model),
    num_queues: statedOr(block.num_queues, nic?.num_queues),
    is_connected: isLinkKept ? nic.is_connected : is_connected,
    network_function_nic_type: statedOr(block.network_function_nic_type, nic?.network_function_nic_type),
    network_function_chain_reference: referenceOr(
      block.network_function_chain_reference,
      nic?.network_function_chain_reference,
    ),
    ip_endpoint_list: planAddresses(block, inSameSubnet),
  };
}

function planAddresses(block: NicDraft, nic: Nic | undefined): NicDraft["ip_endpoint_list"] {
  const [asked, has] = [ipsOf(block), nic ? ipsOf(nic) : []];
  const isMet = asked.length === 0 || (asked.length === has.length && asked.every((ip) => has.includes(ip)));
  if (nic && isMet) return nic.ip_endpoint_list;
  return isStated(asked) ? asked.map((ip) => ({ ip, type: "ASSIGNED" })) : UNKNOWN;
}

export function decodeNicStatus(found: WireNic): NicStatus {
  return {
    ...(v3.decode(statusFields, found) as NicStatus),
    subnet_uuid: found.subnet_reference?.uuid ?? null,
    subnet_name: found.subnet_reference?.name ?? null,
    is_connected: String(found.is_connected ?? true),
    network_function_chain_reference: decodeReference(found.network_function_chain_reference),
    ip_endpoint_list: (found.ip_endpoint_list ?? []).flatMap(({ ip, type = "ASSIGNED" }) => (ip ? [{ ip, type }] : [])),
  };
}

/** Addresses learned from the guest show only where Prism has assigned none. */
export function decodeNic(found: WireNic): Nic {
  const { floating_ip: _, ...nic } = decodeNicStatus(found);
  const assigned = nic.ip_endpoint_list.filter(({ type }) => type !== "LEARNED");
  return assigned.length > 0 ? { ...nic, ip_endpoint_list: assigned } : nic;
}

export function encodeNic(nic: Nic): Body {
  return {
    ...v3.encode(fields, nic),
    is_connected: TRUE.includes(nic.is_connected),
    subnet_reference: encodeReference({ uuid: nic.subnet_uuid ?? "" }, "subnet"),
    network_function_chain_reference: encodeReference(nic.network_function_chain_reference, "network_function_chain"),
    ip_endpoint_list: nic.ip_endpoint_list.filter(({ ip, type }) => ip && type !== "LEARNED"),
  };
}

/** The VM's new `nic_list`. An interface that was not in state stays. */
export function editNics(found: readonly WireNic[], prior: readonly Nic[], planned: readonly Nic[]): object[] {
  return editDevices(found, changesBetween<Nic>(prior, planned, isSameNic), {
    isOf: (nic, wire) => isSameNic(nic, decodeNic(wire)),
    encode: encodeNic,
  });
}
