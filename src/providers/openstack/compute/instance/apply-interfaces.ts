import { type Creation, pair, type Update } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { networks, type Port, ports } from "../../networking/api.ts";
import { findByNameOrId } from "../../networking/find.ts";
import type { Server } from "../api.ts";
import { attachInterface, detachInterface } from "../interface-attach.ts";
import { addressesOf, blankInterface, FAMILIES, hasAddresses, portsOf } from "./interfaces.ts";
import { isSurelyGiven, type Notes, notesIn } from "./notes.ts";
import { matchInterfaces } from "./plan-interfaces.ts";
import type { InstanceSchema, Interface } from "./schema.ts";

/** Gives each block that has no port its network's id. */
export function resolveNetworks(cloud: Cloud, blocks: readonly Interface[]): Promise<Interface[]> {
  const resolve = async (block: Interface): Promise<Interface> =>
    block.port || block.uuid ? block : { ...block, uuid: (await findByNameOrId(cloud, networks, block.name ?? "")).id };
  return Promise.all(blocks.map(resolve));
}

/** Nova takes one address for an interface. A second is set on the port afterwards. */
export function firstAddress(block: Interface): string | undefined {
  return block.fixed_ip_v4 || block.fixed_ip_v6 || undefined;
}

function claim(notes: Notes, portId: string, written: Interface | undefined): void {
  notes.claims = { ...notes.claims, [portId]: { given: Boolean(written?.port), named: Boolean(written?.name) } };
}

/** After an import, a block that describes a port is the first proof that the port is this resource's. */
export function claimMatchedPorts({ prior, config, memory }: Update<InstanceSchema>): void {
  const notes = notesIn(memory);
  // Under `ignore_changes` the plan is empty whatever the blocks say, so they are matched again.
  for (const [index, partner] of matchInterfaces(config.network, prior.network, notes).entries()) {
    const port = prior.network[partner ?? -1]?.port;
    if (port && !notes.claims?.[port]) claim(notes, port, config.network[index]);
  }
}

/** Finds and claims the ports that a server was booted with. `wanted` are its resolved blocks, if it has any. */
export async function claimBootInterfaces(
  cloud: Cloud,
  server: Server,
  wanted: readonly Interface[],
  { config, memory, save }: Creation<InstanceSchema>,
): Promise<Interface[]> {
  const attached = await portsOf(cloud, server);
  const isPortOf = (block: Interface, port: Port): boolean => {
    if (block.port) return block.port === port.id;
    return (
      block.uuid === port.network_id && hasAddresses(port, block.fixed_ip_v4 ? { ...block, fixed_ip_v6: null } : block)
    );
  };
  const partners = pair(wanted, attached, isPortOf);
  const blocks =
    wanted.length === 0
      ? attached.map(blankInterface)
      : wanted.map((block, index) => {
          const port = attached[partners[index] ?? -1];
          if (!port) throw new Error(`Nova booted the server without the interface of network block ${index}.`);
          return { ...block, port: port.id };
        });

  const notes = notesIn(memory);
  notes.claims = {};
  for (const [index, block] of blocks.entries()) claim(notes, block.port ?? "", config.network[index]);
  save({ network: blocks });
  for (const block of blocks) {
    const port = attached.find(({ id }) => id === block.port);
    if (port) await readdress(cloud, port, block);
  }
  return blocks;
}

/**
 * Makes the server's interfaces match the planned blocks, saving each step. New interfaces come before old ones go.
 * Resolves to the blocks, and to the ids of the ports that Nova made for them.
 */
export async function changeInterfaces(
  cloud: Cloud,
  server: Server,
  { prior, values, config, memory, save }: Update<InstanceSchema>,
): Promise<{ blocks: Interface[]; made: string[] }> {
  const notes = notesIn(memory);
  const wanted = await resolveNetworks(cloud, values.network);
  const attached = await portsOf(cloud, server, prior.network);
  const ours = attached.filter((port) => prior.network.some((block) => block.port === port.id));
  const kept = matchPorts(wanted, attached, ours, notes);

  const blocks: Interface[] = [];
  const made: string[] = [];
  const leaving = (): Interface[] => prior.network.filter((old) => !blocks.some(({ port }) => port === old.port));
  for (const [index, block] of wanted.entries()) {
    const written = config.network[index];
    const existing = kept[index];
    const request = { port_id: written?.port, network_id: block.uuid, fixed_ip: firstAddress(written ?? block) };
    const id = existing?.id ?? (await attachInterface(cloud, server.id, request));
    if (!existing && !written?.port) made.push(id);
    const earlier = notes.claims?.[id];
    // A port that inherited state names may be another resource's, whatever the block says now.
    if (!(earlier?.guessed && earlier.given)) claim(notes, id, written);
    blocks.push({ ...block, port: id });
    save({ network: [...blocks, ...leaving()] });
    if (written && !written.port) await readdress(cloud, existing ?? (await cloud.get(ports, id)), written);
  }

  for (const { port } of leaving()) {
    if (!port || !notes.claims?.[port]) continue;
    await detachInterface(cloud, server.id, port);
    delete notes.claims[port];
  }
  save({ network: blocks });
  return { blocks, made };
}

/** The port that each block keeps: its planned one, else one of ours on its network, best with its addresses. */
function matchPorts(
  wanted: readonly Interface[],
  attached: readonly Port[],
  ours: readonly Port[],
  { claims }: Notes,
): (Port | undefined)[] {
  const kept = wanted.map((block) => attached.find(({ id }) => id === block.port));
  const fill = (fits: (block: Interface, port: Port) => boolean): void => {
    const free = ours.filter((port) => !kept.includes(port));
    const partners = pair(
      wanted,
      free,
      (block, port) =>
        !block.port && !kept[wanted.indexOf(block)] && block.uuid === port.network_id && fits(block, port),
    );
    for (const [index, partner] of partners.entries()) kept[index] ??= free[partner ?? -1];
  };
  fill((block, port) => hasAddresses(port, block) && !isSurelyGiven(claims?.[port.id]));
  // Only a port that Nova made is readdressed.
  fill((_, port) => claims?.[port.id]?.given === false);
  return kept;
}

/** Gives the port the block's addresses, in place of its first of the same family. */
async function readdress(cloud: Cloud, port: Port, block: Interface): Promise<void> {
  const missing = FAMILIES.filter(
    (family) => !hasAddresses(port, { fixed_ip_v4: null, fixed_ip_v6: null, [family]: block[family] }),
  );
  if (missing.length === 0) return;
  const replaced = missing.map((family) => addressesOf(port, family)[0]);
  const others = (port.fixed_ips ?? []).filter(({ ip_address }) => !replaced.includes(ip_address));
  await cloud.update(ports, port.id, {
    fixed_ips: [...others, ...missing.map((family) => ({ ip_address: block[family] }))],
  });
}
