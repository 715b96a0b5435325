import { isDuration } from "./duration.ts";
import { block, object, type Schema, string } from "./schema/field.ts";
import { mapValues, member, type ValueObject } from "./values.ts";

export type Step = "create" | "read" | "update" | "delete";

export interface Timed<Steps extends Step = Step> {
  /** Default durations, such as "10m". The user can set each one named here under `timeouts`. */
  readonly timeouts?: { readonly [Name in Steps]?: string };
  /** Whether the user writes `timeouts { … }`, which is the default, or `timeouts = { … }`. */
  readonly timeoutsAs?: "block" | "attribute";
}

/** The `timeouts` field of a type that names timeouts. */
export function timeoutsSchema({ timeouts, timeoutsAs }: Timed): Schema {
  if (!timeouts) return {};
  const description = "How long each operation may take.";
  const steps = mapValues(timeouts, (duration, step) => {
    const fault = isDuration(duration);
    if (fault) throw new Error(`The default of timeouts.${step} ${fault}.`);
    return string(`A duration; \`${duration}\` unless set.`).optional().check(isDuration);
  });
  return { timeouts: timeoutsAs === "attribute" ? object(steps, description).optional() : block(description, steps) };
}

/** What the user set for a step, or else the type's default. */
export function configuredTimeout({ timeouts }: Timed, step: Step, values: ValueObject): string | undefined {
  const configured = member(values.timeouts, step);
  return (typeof configured === "string" && configured) || timeouts?.[step];
}
