// What disks and interfaces share: matching blocks to devices, and editing a VM's list of them.
import { isDeepStrictEqual } from "node:util";
import { pair } from "../../../sdk/index.ts";
import { overlay } from "../declare.ts";
import type { Body } from "../wire.ts";

export type Fit<T> = (block: T, device: T) => boolean;

export interface Match {
  /** The device's position. */
  readonly index: number;
  /** The position of the test by which it was matched. */
  readonly tier: number;
}

/** Gives each block a device of its own. Each test in turn sees only what the earlier ones left. */
export function matchInTiers<T>(
  blocks: readonly T[],
  devices: readonly T[],
  tiers: readonly Fit<T>[],
): (Match | undefined)[] {
  const matches: (Match | undefined)[] = blocks.map(() => undefined);
  for (const [tier, fits] of tiers.entries()) {
    const taken = new Set(matches.map((match) => match?.index));
    const isOpen = ([position, block]: [number, T], [index, device]: [number, T]): boolean =>
      !matches[position] && !taken.has(index) && fits(block, device);
    for (const [position, index] of pair([...blocks.entries()], [...devices.entries()], isOpen).entries()) {
      if (index !== undefined) matches[position] = { index, tier };
    }
  }
  return matches;
}

/** The devices that no block was matched to. */
export function unmatched<T>(devices: readonly T[], matches: readonly (Match | undefined)[]): T[] {
  return devices.filter((_, index) => !matches.some((match) => match?.index === index));
}

/** The devices in their blocks' order, and then the others. */
export function inBlockOrder<T>(devices: readonly T[], matches: readonly (Match | undefined)[]): T[] {
  return [...matches.flatMap((match) => devices[match?.index ?? -1] ?? []), ...unmatched(devices, matches)];
}

/** The same device twice: in state, and in the plan. One of them is missing if it is added or removed. */
export interface Change<T> {
  readonly before?: T;
  readonly after?: T;
}

export function changesBetween<T>(prior: readonly T[], planned: readonly T[], isSame: Fit<T>): Change<T>[] {
  return [
    ...planned.map((after) => ({ after, before: prior.find((before) => isSame(after, before)) })),
    ...prior.filter((before) => !planned.some((after) => isSame(after, before))).map((before) => ({ before })),
  ];
}

interface Wiring<T, Wire> {
  isOf(device: T, found: Wire): boolean;
  encode(device: T): Body;
}

/** Applies changes to the list that Prism has now. Devices and fields that they do not mention stay as they are. */
export function editDevices<T, Wire extends object>(
  found: readonly Wire[],
  changes: readonly Change<T>[],
  { isOf, encode }: Wiring<T, Wire>,
): object[] {
  const kept = found.flatMap((device): object[] => {
    const { before, after } = changes.find(({ before }) => before && isOf(before, device)) ?? {};
    if (!before) return [device];
    return after ? [editDevice(device, encode(before), encode(after))] : [];
  });
  return [...kept, ...changes.flatMap(({ before, after }) => (after && !before ? [encode(after)] : []))];
}

function editDevice(found: object, before: Body, after: Body): Body {
  const names = Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  const edits = names.map((name) => [name, after[name]] as const);
  // A reference laid over another would keep the old one's name.
  const cleared = names.filter((name) => name.endsWith("_reference")).map((name) => [name, undefined] as const);
  return overlay({ ...found, ...Object.fromEntries(cleared) }, Object.fromEntries(edits));
}
