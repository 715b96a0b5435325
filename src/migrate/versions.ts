// Version constraints, as the engines read them for providers.
import { sha256 } from "../engine/hash.ts";

export interface Pin {
  readonly constraint: string;
  readonly where: string;
}

export interface Choice {
  readonly version: string;
  /** Whether a release of the incumbent's may have the same version, so that a cache cannot tell the two apart. */
  readonly isAmbiguous: boolean;
}

type Numbers = readonly [number, number, number];

interface Term {
  readonly operator: string;
  readonly numbers: Numbers;
  /** How many of the numbers were written. */
  readonly length: number;
  readonly preRelease: string;
}

const TERM = /^(=|!=|>=|<=|>|<|~>)?\s*v?(\d+(?:\.\d+){0,2})(-[\w.-]+)?(?:\+[\w.-]+)?$/;

/**
 * A version that satisfies every pin, as near to `preferred` as may be. Where the pins leave room, its patch number
 * is nine digits that follow from `build`: no release has those, so no other project will ever ask for it.
 */
export function chooseVersion(pins: readonly Pin[], preferred: string, build: string): Choice {
  const terms = pins.flatMap(termsOf);
  const digits = 1e8 + (Number.parseInt(sha256(build).slice(0, 12), 16) % 9e8);
  const bounds = terms.map(({ numbers }) => numbers).sort((first, second) => compare(second, first));
  const near = [numbersOf(preferred), ...bounds];
  const candidates: Numbers[] = [
    ...near.map(([major, minor]): Numbers => [major, minor, digits]),
    ...bounds.flatMap(([major, minor]): Numbers[] => [
      [major, minor + 1, digits],
      minor > 0 ? [major, minor - 1, digits] : [major - 1, 999, digits],
    ]),
    ...bounds.flatMap(([major, minor, patch]) => [0, -1, 1].map((step): Numbers => [major, minor, patch + step])),
  ];
  // The engines take a pre-release only if it is asked for exactly.
  const preRelease = terms.find((term) => term.operator === "=" && term.preRelease)?.preRelease ?? "";
  const found = candidates.find(
    (numbers) => Math.min(...numbers) >= 0 && terms.every((term) => allows(term, numbers, preRelease)),
  );
  if (found) return { version: found.join(".") + preRelease, isAmbiguous: found[2] !== digits };

  const list = pins.map(({ constraint, where }) => `\n  "${constraint}" in ${where}`).join("");
  throw new Error(`No version satisfies all of these pins. Loosen one, or use another version of its module:${list}`);
}

function termsOf({ constraint, where }: Pin): Term[] {
  if (constraint.trim() === "") return [];
  return constraint.split(",").map((part) => {
    const [, operator = "=", version, preRelease = ""] = part.trim().match(TERM) ?? [];
    if (!version) throw new Error(`"${constraint}" in ${where} is not a version constraint.`);
    return { operator, numbers: numbersOf(version), length: version.split(".").length, preRelease };
  });
}

function numbersOf(version: string): Numbers {
  const [major = 0, minor = 0, patch = 0] = version.split(".").map((part) => Number.parseInt(part, 10));
  return [major, minor, patch];
}

function compare(first: Numbers, second: Numbers): number {
  return first[0] - second[0] || first[1] - second[1] || first[2] - second[2];
}

function allows(term: Term, numbers: Numbers, preRelease: string): boolean {
  // A pre-release comes before its release.
  const tags =
    preRelease && term.preRelease
      ? preRelease.localeCompare(term.preRelease)
      : term.preRelease.length - preRelease.length;
  const order = compare(numbers, term.numbers) || tags;
  const isSameSeries = numbers[0] === term.numbers[0] && (term.length < 3 || numbers[1] === term.numbers[1]);
  const verdicts: Record<string, boolean> = {
    "=": order === 0,
    "!=": order !== 0,
    ">": order > 0,
    ">=": order >= 0,
    "<": order < 0,
    "<=": order <= 0,
    "~>": order >= 0 && isSameSeries,
  };
  return verdicts[term.operator] ?? false;
}
