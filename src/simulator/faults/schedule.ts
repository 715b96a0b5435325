import { createHash } from "node:crypto";
import { type Fault, fits, KINDS } from "./kinds.ts";
import type { RandomFaults, Rule, Spec } from "./spec.ts";

const ID = /[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}/gi;

/** Decides which requests fail, and how. */
export class Schedule {
  readonly #spec: Spec;
  /** How many requests each rule has matched, and how many have had each method and path. */
  readonly #seen = new Map<Rule | string, number>();

  constructor(spec: Spec) {
    this.#spec = spec;
  }

  /** Every rule counts the request, and the first that is due wins. Chance has only what the rules leave. */
  next(request: Request): Fault | undefined {
    const { rules, random } = this.#spec;
    const { pathname } = new URL(request.url);
    const [due] = rules.filter((rule) => matches(rule, request, pathname) && this.#isDue(rule));
    return due ?? (random && this.#draw(random, request, pathname));
  }

  #isDue(rule: Rule): boolean {
    const position = this.#count(rule) - rule.skip;
    return position >= 0 && position < (rule.count ?? Number.POSITIVE_INFINITY);
  }

  /** Ids differ from run to run, and so does the order of unrelated requests. Neither has a say. */
  #draw({ rate, seed, kinds }: RandomFaults, request: Request, path: string): Fault | undefined {
    const call = `${request.method} ${path.replace(ID, "ID")}`;
    const digest = createHash("sha256")
      .update(`${seed} ${call} ${this.#count(call)}`)
      .digest();
    if (digest.readUInt32BE(0) / 2 ** 32 >= rate) return undefined;
    const possible = kinds.filter((kind) => fits(kind, request));
    const kind = possible[digest.readUInt32BE(4) % possible.length];
    if (kind === undefined) return undefined;
    const { moments } = KINDS[kind];
    return { kind, when: moments[digest.readUInt32BE(8) % moments.length] ?? moments[0] };
  }

  /** Counts one more, and returns how many came before it. */
  #count(key: Rule | string): number {
    const earlier = this.#seen.get(key) ?? 0;
    this.#seen.set(key, earlier + 1);
    return earlier;
  }
}

function matches({ kind, method, path = "*" }: Rule, request: Request, pathname: string): boolean {
  return (method ?? request.method) === request.method && isLike(path, pathname) && fits(kind, request);
}

/** Without a regular expression, which many stars would make slow. */
function isLike(pattern: string, text: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.slice(position).endsWith(last);
}
