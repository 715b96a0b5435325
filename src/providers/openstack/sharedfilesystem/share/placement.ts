// An operator may migrate a share to another type, zone or network, or rename its type. None is a reason to lose data.
import type { Memory, Planning, State } from "../../../../sdk/index.ts";
import type { Share } from "../api.ts";
import type { ShareSchema } from "./schema.ts";

const PLACES = ["share_type", "availability_zone", "share_network_id"] as const;

type Place = (typeof PLACES)[number];
type Former = Partial<Record<Place, unknown[]>>;

/** Where the share is now. It notes where it has been, and both spellings of its type, for `keepMovedShare`. */
export function readPlacement(
  share: Share,
  state: State<ShareSchema>,
  memory: Memory,
): Record<Place, string | undefined> {
  const typeSpellings = [share.share_type_name, share.share_type].filter((text) => typeof text === "string");
  const now = {
    share_type: typeSpellings.find((text) => text === state.share_type) ?? typeSpellings[0],
    // A share that no back end has taken has no zone.
    availability_zone: share.availability_zone ?? undefined,
    share_network_id: share.share_network_id === null ? "" : share.share_network_id,
  };
  const former = { ...(memory.former as Former | undefined) };
  for (const place of PLACES) {
    const was = state[place];
    if (was && was !== (now[place] ?? was)) former[place] = [...new Set([...(former[place] ?? []), was])];
  }
  Object.assign(memory, { former, typeSpellings });
  return now;
}

export function keepMovedShare({ prior, planned, memory, changes, warn }: Planning<ShareSchema>): void {
  if (!prior) return;
  const { former = {}, typeSpellings = [] } = memory as { former?: Former; typeSpellings?: unknown[] };
  if (typeSpellings.includes(planned.share_type)) planned.share_type = prior.share_type;

  for (const place of PLACES) {
    if (!changes(place) || !former[place]?.includes(planned[place])) continue;
    planned[place] = prior[place];
    warn(
      `The cloud has changed the share's ${place}`,
      `It is now ${JSON.stringify(prior[place])}. Set that, or, to lose the share's data, plan with -replace.`,
      place,
    );
  }
}
