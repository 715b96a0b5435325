import { type Creation, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { isSameSet, withChange, without } from "../../managed.ts";
import { type Port, ports, type SecurityGroup, securityGroups } from "../../networking/api.ts";
import { findByNameOrId, withUnlisted } from "../../networking/find.ts";
import { type Notes, notesIn } from "./notes.ts";
import type { InstanceSchema, Interface } from "./schema.ts";

// Nova's own calls add a group to, or take it from, every port of a server, including the ports of other resources.
// So groups are read and written on the ports themselves.

/** The blocks' ports that can carry groups, and those of them that Nova made. */
function blockPorts(
  blocks: readonly Interface[],
  attached: readonly Port[],
  notes: Notes,
): { all: Port[]; made: Port[] } {
  const all = attached.filter(
    (port) => port.port_security_enabled !== false && blocks.some((block) => block.port === port.id),
  );
  return { all, made: all.filter((port) => !notes.claims?.[port.id]?.given) };
}

function groupIdsOn(some: readonly Port[]): string[] {
  return [...new Set(some.flatMap((port) => port.security_groups ?? []))];
}

async function groupsOn(cloud: Cloud, some: readonly Port[]): Promise<SecurityGroup[]> {
  const ids = groupIdsOn(some);
  const listed = ids.length > 0 ? await cloud.list(securityGroups, { query: { id: ids, fields: ["id", "name"] } }) : [];
  const found = await withUnlisted(cloud, securityGroups, listed, ids);
  return ids.map((id) => found.find((group) => group.id === id) ?? { id });
}

/** The groups on the ports that Nova made, and those of `known` that are on any other block's, each as the user wrote it. */
export async function readSecurityGroups(
  cloud: Cloud,
  blocks: readonly Interface[],
  attached: readonly Port[],
  known: readonly string[] | null,
  notes: Notes,
): Promise<string[] | undefined> {
  const { all, made } = blockPorts(blocks, attached, notes);
  if (all.length === 0) return notes.groupsUnset ? [] : undefined;
  // The incumbent counts the groups of other resources' ports too, and configurations written for it list them.
  const isInherited = all.some((port) => notes.claims?.[port.id]?.guessed);
  const groups = await groupsOn(cloud, isInherited ? attached : all);
  notes.groupIds = Object.fromEntries(groups.map(({ id, name }) => [name || id, id]));
  const isOnAll = (id: string): boolean => made.every((port) => port.security_groups?.includes(id));
  notes.unevenGroups = isInherited ? [] : groupIdsOn(made).filter((id) => !isOnAll(id));

  const shown = groupIdsOn(known === null || notes.groupsUnset ? all : made);
  return groups.flatMap(({ id, name }) => {
    const spellings = (known ?? []).filter((text) => text === id || text === name);
    return spellings.length > 0 || !shown.includes(id) ? spellings : [name || id];
  });
}

/** A group is the same by name and by id. */
export function planSecurityGroups({ config, prior, planned, memory, warn }: Planning<InstanceSchema>): void {
  const wanted = planned.security_groups;
  if (!prior || wanted === UNKNOWN || wanted?.includes(UNKNOWN)) return;
  const { groupIds, unevenGroups } = notesIn(memory);
  const ids = new Map(Object.entries(groupIds ?? {}));
  const toIds = (groups: readonly string[] | null): string[] => (groups ?? []).map((text) => ids.get(text) ?? text);
  if (!isSameSet(toIds(wanted as string[] | null), toIds(prior.security_groups))) return;
  planned.security_groups = prior.security_groups;

  if (config.security_groups === null || !unevenGroups?.length) return;
  warn(
    "Security groups are missing from some ports",
    `Only some of the server's ports have ${unevenGroups.join(", ")}. The next change of security_groups mends that.`,
    "security_groups",
  );
}

interface Change {
  readonly blocks: readonly Interface[];
  readonly attached: readonly Port[];
  /** Names or ids that leave the ports, unless they are still wanted. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** Ports that are to have the wanted groups and no others. Nova gives a port that it attaches `default`. */
  readonly fresh: readonly string[];
}

/** Applies only the difference, port by port. */
export async function changeSecurityGroups(
  cloud: Cloud,
  { blocks, attached, before, after, fresh }: Change,
  { memory, warn }: Creation<InstanceSchema>,
): Promise<void> {
  const { all, made } = blockPorts(blocks, attached, notesIn(memory));
  if (all.length === 0 && after.length > 0) {
    warn("Security groups have no effect", "No network block has a port with port security.", "security_groups");
  }
  const governed = made.length > 0 ? made : all;
  if (governed.length === 0) return;

  const present = await groupsOn(cloud, governed);
  const idsOf = (text: string): string[] =>
    present.filter(({ id, name }) => text === id || text === name).map(({ id }) => id);
  const resolve = async (text: string): Promise<string> =>
    idsOf(text)[0] ?? (await findByNameOrId(cloud, securityGroups, text)).id;
  const wanted = await Promise.all(after.map(resolve));
  const unwanted = without(before, after).flatMap(idsOf);

  for (const port of governed) {
    const security_groups = withChange(fresh.includes(port.id) ? [] : port.security_groups, unwanted, wanted);
    if (!isSameSet(security_groups, port.security_groups ?? []))
      await cloud.update(ports, port.id, { security_groups });
  }
}
