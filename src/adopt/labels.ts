import { createHash } from "node:crypto";
import type { Census, Entry } from "../providers/openstack/listing/census.ts";
import { groupBy } from "../providers/openstack/listing/survey.ts";

const LONGEST = 60;

/** Lower-case ASCII letters and digits, with underscores between. It may be empty. */
export function slug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join("_").slice(0, LONGEST).replace(/_$/, "");
}

/** The start of a UUID, which users recognise, or else a digest. */
function fingerprint(id: string): string {
  return /(?:^|\/)([\da-f]{8})-[\da-f-]{27}$/.exec(id)?.[1] ?? digest(id).slice(0, 8);
}

function digest(id: string): string {
  return createHash("sha256").update(id).digest("hex");
}

export interface Candidate {
  readonly id: string;
  readonly type: string;
  readonly title: string;
  /** What tells it from its namesakes. */
  readonly longerTitle?: string;
}

/**
 * Gives each object a label that is unique within its type. Namesakes all get longer ones, so a label depends on
 * which objects there are, and never on their order.
 */
export function labelsOf<T>(objects: readonly T[], describe: (object: T) => Candidate): Map<T, string> {
  let open = objects.map((object) => ({ object, type: describe(object).type, choices: choicesOf(describe(object)) }));
  const labels = new Map<T, string>();
  const taken = new Set<string>();
  for (let level = 0; open.length > 0; level++) {
    const rivals = groupBy(open, ({ type, choices }) => `${type}.${choices[level]}`);
    open = [];
    for (const [address, [first, ...others]] of rivals) {
      if (!first) continue;
      const label = first.choices[level];
      if (label === undefined) throw new Error(`The cloud lists an object of type ${first.type} twice.`);
      if (others.length > 0 || taken.has(address)) {
        open.push(first, ...others);
      } else {
        labels.set(first.object, label);
        taken.add(address);
      }
    }
  }
  return labels;
}

function choicesOf({ id, type, title, longerTitle = title }: Candidate): string[] {
  const noun = type.replace(/_v\d$/, "").split("_").at(-1);
  const label = (text: string): string => {
    const words = slug(text) || fingerprint(id);
    return /^[a-z]/.test(words) && slug(text) ? words : `${noun}_${words}`;
  };
  const short = label(title);
  return [short, label(longerTitle), `${short}_${fingerprint(id)}`, `${short}_${digest(id)}`];
}

export function candidateOf(census: Census, entry: Entry): Candidate {
  const { id, name, parent, qualifier } = entry.found;
  // A name in another script gives no label, so the object's other words do.
  const title = slug(name ?? "") || census.titleOf({ ...entry, found: { ...entry.found, name: null } });
  const longer = qualifier ? [title, census.spell(qualifier)] : [name ? census.spell(parent) : "", title];
  return { id, type: entry.listing.type, title, longerTitle: longer.join(" ") };
}
