import { type Draft, pair, UNKNOWN } from "../../../../sdk/index.ts";
import { isSameAddress } from "../../addresses.ts";
import type { Cloud } from "../../client/index.ts";
import { networks, type Port, ports } from "../../networking/api.ts";
import { withUnlisted } from "../../networking/find.ts";
import { interfaceAttachments, type Server } from "../api.ts";
import type { Notes } from "./notes.ts";
import type { Interface } from "./schema.ts";

export type Family = "fixed_ip_v4" | "fixed_ip_v6";
export const FAMILIES: readonly Family[] = ["fixed_ip_v4", "fixed_ip_v6"];

export function addressesOf(port: Port, family: Family): string[] {
  const all = (port.fixed_ips ?? []).map((ip) => ip.ip_address);
  return all.filter((address) => address.includes(":") === (family === "fixed_ip_v6"));
}

export function hasAddresses(port: Port, wanted: Pick<Interface, Family>): boolean {
  return FAMILIES.every(
    (family) => !wanted[family] || addressesOf(port, family).some((ip) => isSameAddress(ip, wanted[family])),
  );
}

/** Nova lists addresses under their network's name, in the order of the server's interfaces. */
function networkNamesByMac(server: Server): Map<string | undefined, string> {
  const entries = Object.entries(server.addresses ?? {});
  return new Map(entries.flatMap(([name, list]) => list.map((address) => [address["OS-EXT-IPS-MAC:mac_addr"], name])));
}

/** Every port of the server, whoever attached it, in the order that the guest sees. */
export async function portsOf(cloud: Cloud, server: Server, expected: readonly Interface[] = []): Promise<Port[]> {
  const listed = await cloud.list(ports, { query: { device_id: server.id } });
  let found = await withUnlisted(
    cloud,
    ports,
    listed,
    expected.flatMap(({ port }) => port || []),
  );

  const macs = [...networkNamesByMac(server).keys()];
  // Inherited blocks name no port, so where Nova shows an interface that the list lacks, Nova is asked for its port.
  if (macs.some((mac) => mac && !found.some((port) => port.mac_address === mac))) {
    const interfaces = await cloud.list(interfaceAttachments(server.id));
    found = await withUnlisted(
      cloud,
      ports,
      found,
      interfaces.map(({ port_id }) => port_id),
    );
  }
  return inGuestOrder(
    server,
    found.filter((port) => port.device_id === server.id),
  );
}

export function inGuestOrder(server: Server, attached: readonly Port[]): Port[] {
  const order = [...networkNamesByMac(server).keys()];
  const position = (port: Port): number => order.indexOf(port.mac_address) + 1 || order.length + 1;
  return attached.toSorted((a, b) => position(a) - position(b));
}

/** A block for a port that no block has described yet. `describeInterfaces` fills it in. */
export function blankInterface(port: Port): Interface {
  return {
    port: port.id,
    uuid: null,
    name: null,
    mac: null,
    fixed_ip_v4: null,
    fixed_ip_v6: null,
    access_network: false,
  };
}

/** The incumbent's blocks have a port only if the user named one. This finds the others, and claims them all. */
export function adoptInterfaces(blocks: readonly Interface[], attached: readonly Port[], notes: Notes): Interface[] {
  const isPortOf = (block: Interface, port: Port): boolean =>
    block.port ? block.port === port.id : block.mac ? block.mac === port.mac_address : block.uuid === port.network_id;
  const partners = pair(blocks, attached, isPortOf);
  notes.claims = {};
  return blocks.flatMap((block, index) => {
    const port = attached[partners[index] ?? -1];
    if (!port) return [];
    notes.claims = { ...notes.claims, [port.id]: { given: Boolean(block.port), named: true, guessed: true } };
    return [{ ...block, port: port.id }];
  });
}

/** Brings blocks up to date with their ports. A block whose port has left the server is dropped. */
export async function describeInterfaces(
  cloud: Cloud,
  server: Server,
  blocks: readonly Interface[],
  attached: readonly Port[],
  notes: Notes,
): Promise<Interface[]> {
  const names = networkNamesByMac(server);
  const described = blocks.map(async (block): Promise<Interface[]> => {
    const port = attached.find(({ id }) => id === block.port);
    if (!port) return [];

    const written = notes.claims?.[port.id]?.named ? block.name : null;
    const name =
      written || names.get(port.mac_address) || block.name || (await cloud.find(networks, port.network_id))?.name;
    const address = (family: Family): string => {
      const all = addressesOf(port, family);
      return all.find((ip) => isSameAddress(ip, block[family])) ?? all[0] ?? "";
    };
    return [
      {
        ...block,
        uuid: port.network_id,
        name: name ?? "",
        mac: port.mac_address ?? "",
        fixed_ip_v4: address("fixed_ip_v4"),
        fixed_ip_v6: address("fixed_ip_v6"),
      },
    ];
  });
  return (await Promise.all(described)).flat();
}

/** The address of the first access network that has one, else of the first interface that has one. */
export function accessAddress(blocks: readonly Draft<Interface>[], family: Family): string | typeof UNKNOWN {
  if (blocks.some((block) => block.access_network === UNKNOWN)) return UNKNOWN;
  const candidates = [...blocks.filter((block) => block.access_network), ...blocks];
  return candidates.map((block) => block[family]).find(Boolean) ?? "";
}

export function addressesByNetwork(blocks: readonly Interface[]): Record<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const block of blocks) {
    const name = block.name || block.uuid || "";
    byName.set(name, [...(byName.get(name) ?? []), ...FAMILIES.flatMap((family) => block[family] || [])]);
  }
  return Object.fromEntries(byName);
}
