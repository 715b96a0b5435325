import { randomInt } from "node:crypto";
import { z } from "zod";
import { ALL_KINDS, type Fault, KINDS, type Kind, type Moment, PASSING_KINDS } from "./kinds.ts";

export interface RandomFaults {
  /** The share of requests that fail, from 0 to 1. */
  readonly rate: number;
  readonly seed: number;
  readonly kinds: readonly Kind[];
}

/** A fault for particular requests. */
export interface Rule extends Fault {
  readonly method?: string;
  /** The whole path without its query. `*` stands for any text. */
  readonly path?: string;
  /** How many matching requests pass first. */
  readonly skip: number;
  /** How many fail then. By default, all. */
  readonly count?: number;
}

/** What to inject, in the control API's own words. */
export interface Spec {
  readonly random?: RandomFaults;
  readonly rules: readonly Rule[];
  readonly latency_ms: number;
  readonly stall_ms: number;
  readonly late_ms: number;
}

export interface FaultOptions extends Partial<Omit<Spec, "random" | "rules">> {
  readonly random?: Partial<RandomFaults>;
  readonly rules?: readonly (Partial<Rule> & Pick<Rule, "kind">)[];
}

export class SpecError extends Error {}

const MAX_RULES = 100;
const DAY_MS = 86_400_000;

const kind = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.enum(ALL_KINDS, `must be one of ${ALL_KINDS.join(", ")}`),
);

function whole(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodInt {
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  return z.int(`must be a whole number ${range}`).min(least).max(most);
}

function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `has no field ${JSON.stringify(issue.keys[0])}, only ${known}`
        : `must be an object, which may have ${known}`,
  });
}

const random = fields({
  rate: z.number("must be a number from 0 to 1").min(0).max(1).default(0.1),
  seed: whole(0).default(() => randomInt(1_000_000)),
  kinds: z
    .array(kind, "must be a list of at least one kind")
    .min(1)
    .default([...PASSING_KINDS])
    .transform((kinds) => ALL_KINDS.filter((known) => kinds.includes(known))),
});

const rule = fields({
  kind,
  when: z.enum(["before", "after"], 'must be "before" or "after"').optional(),
  method: z
    .string("must be an HTTP method in capitals, such as POST")
    .regex(/^[A-Z]+$/)
    .optional(),
  path: z
    .string("must start with / or *, and have no query")
    .regex(/^[/*][^?]*$/)
    .optional(),
  skip: whole(0).default(0),
  count: whole(1).optional(),
}).transform((given, context): Rule => {
  const { moments } = KINDS[given.kind];
  const when: Moment = given.when ?? moments[0];
  if (!moments.includes(when)) {
    context.addIssue({ code: "custom", path: ["when"], message: `can only be "${moments[0]}" for ${given.kind}` });
  }
  return { ...given, when };
});

const spec = fields({
  random: random.optional(),
  rules: z.array(rule, `must be a list of at most ${MAX_RULES} rules`).max(MAX_RULES).default([]),
  latency_ms: whole(0, DAY_MS).default(0),
  stall_ms: whole(0, DAY_MS).default(2000),
  late_ms: whole(0, DAY_MS).default(1000),
});

/** Fills in the defaults, a seed among them, or throws a `SpecError` that names the first field at fault. */
export function resolveSpec(options: unknown): Spec {
  const result = spec.safeParse(options);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []);
  throw new SpecError(`${field ? `In the fault spec, ${field}` : "The fault spec"} ${issue?.message}.`);
}
