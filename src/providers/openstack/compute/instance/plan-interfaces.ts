import { ArgumentError, type Draft, type Planning, pair, UNKNOWN } from "../../../../sdk/index.ts";
import { isSameAddress } from "../../addresses.ts";
import { accessAddress, FAMILIES } from "./interfaces.ts";
import { isSurelyGiven, type Notes, notesIn } from "./notes.ts";
import type { InstanceSchema, Interface } from "./schema.ts";

type Block = Draft<Interface>;

/**
 * Plans `network` blocks. A block that an existing interface satisfies keeps that interface's values, wherever it
 * stands. The others are unknown until the apply has looked at the cloud. No edit replaces the server.
 */
export function planInterfaces({ config, prior, planned, memory, changes, warn }: Planning<InstanceSchema>): void {
  if (!prior || (config.network !== UNKNOWN && config.network.length === 0)) return;
  const notes = notesIn(memory);
  if (config.network === UNKNOWN || config.network.includes(UNKNOWN)) {
    Object.assign(planned, { access_ip_v4: UNKNOWN, access_ip_v6: UNKNOWN });
    return;
  }

  const wanted = config.network as Block[];
  const partners = matchInterfaces(wanted, prior.network, notes);
  // Once known, an unknown block could take an interface from a block that has moved, and break the plan's promise.
  const isOpen = wanted.some(hasUnknownIdentity);
  const blocks = wanted.map((block, index) => {
    const partner = partners[index];
    return planBlock(
      block,
      partner === undefined || (isOpen && partner !== index) ? undefined : prior.network[partner],
    );
  });
  planned.network = blocks;
  if (!changes("network")) {
    planned.network = prior.network;
    return;
  }

  for (const [field, family] of [
    ["access_ip_v4", "fixed_ip_v4"],
    ["access_ip_v6", "fixed_ip_v6"],
  ] as const) {
    const isNovasOwn = (prior[field] ?? "") !== accessAddress(prior.network, family);
    if (!isNovasOwn) planned[field] = accessAddress(blocks, family);
  }
  const left = prior.network.filter(({ port }, index) => port && !partners.includes(index) && !notes.claims?.[port]);
  if (left.length > 0 && !isOpen) {
    warn(
      "Ports stay attached",
      `No network block matches ${left.map(({ port }) => `port ${port}`).join(", ")}. Another resource may have ` +
        "attached it, so it is dropped from this server's state but not detached.",
      "network",
    );
  }
}

/** For each block, the position of the interface that already is what it asks for. */
export function matchInterfaces(
  blocks: readonly Block[],
  existing: readonly Interface[],
  notes: Notes,
): (number | undefined)[] {
  return pair(blocks, existing, (block, candidate) => satisfies(candidate, block, notes));
}

/** Generated configuration repeats a port's addresses. That is allowed while they are true. */
export function refuseAddressesOfPorts({ config, prior }: Planning<InstanceSchema>): void {
  for (const [index, block] of config.network === UNKNOWN ? [] : config.network.entries()) {
    if (block === UNKNOWN || !block.port || hasUnknownIdentity(block)) continue;
    const existing = prior?.network.find(({ port }) => port === block.port);
    if (hasAddressesOf(block, existing)) continue;
    throw new ArgumentError(
      ["network", index, "port"],
      "An existing port has its own addresses: set them on the port.",
    );
  }
}

function hasAddressesOf(block: Block, existing: Interface | undefined): boolean {
  return FAMILIES.every((family) => !block[family] || isSameAddress(block[family] as string, existing?.[family]));
}

function identityOf({ port, uuid, name }: Block): Block["port"] {
  return port || uuid || name;
}

function hasUnknownIdentity(block: Block): boolean {
  return identityOf(block) === UNKNOWN || FAMILIES.some((family) => block[family] === UNKNOWN);
}

function satisfies(existing: Interface, block: Block, notes: Notes): boolean {
  if (hasUnknownIdentity(block)) return false;
  if (block.port) return block.port === existing.port;
  if (isSurelyGiven(notes.claims?.[existing.port ?? ""])) return false;
  const isOnNetwork = block.uuid ? block.uuid === existing.uuid : block.name === existing.name;
  return isOnNetwork && hasAddressesOf(block, existing);
}

function planBlock(block: Block, existing: Interface | undefined): Block {
  const field = (name: "uuid" | "name" | "port"): Block["port"] => block[name] || (existing ? existing[name] : UNKNOWN);
  return {
    uuid: field("uuid"),
    name: field("name"),
    port: field("port"),
    fixed_ip_v4: existing ? existing.fixed_ip_v4 : block.fixed_ip_v4 || UNKNOWN,
    fixed_ip_v6: existing ? existing.fixed_ip_v6 : block.fixed_ip_v6 || UNKNOWN,
    mac: existing ? existing.mac : UNKNOWN,
    access_network: block.access_network ?? false,
  };
}
