import type { Diagnostics } from "../diagnostics.ts";
import type { Planning, Resource, Settings, State } from "../resource.ts";
import { equivalent } from "../schema/equivalence.ts";
import type { Schema } from "../schema/field.ts";
import { forcesReplacement, isUnset, planObject } from "../schema/plan.ts";
import { copy, objectSpec } from "../schema/spec.ts";
import { UNKNOWN, type ValueObject } from "../values.ts";
import type { PrivateState } from "./private-state.ts";

export interface PlanRequest {
  readonly config: ValueObject;
  readonly prior: ValueObject | null;
  readonly privateState: PrivateState;
  readonly settings?: Settings;
}

export interface PlannedChange {
  readonly planned: ValueObject;
  /** The fields whose meaning changes, or may, other than those that only follow from others. */
  readonly changed: readonly string[];
  /** The arguments because of which the object is replaced. */
  readonly replacedBy: readonly string[];
}

/** The fields of an existing object whose meaning differs in `planned`, or may. */
export function changedFields(resource: Resource<unknown>, prior: ValueObject, planned: ValueObject): string[] {
  const legacy = resource.definition.legacy ?? false;
  return Object.entries(resource.fields)
    .filter(([name, spec]) => !equivalent(spec, prior[name] ?? null, planned[name] ?? null, legacy))
    .map(([name]) => name);
}

export function planDeletion(
  { definition }: Resource<unknown>,
  prior: ValueObject,
  { memory }: PrivateState,
  { warn }: Diagnostics,
): void {
  definition.planDeletion?.({ state: prior as State<Schema>, memory, warn });
}

export function planChange(resource: Resource<unknown>, request: PlanRequest, diagnostics: Diagnostics): PlannedChange {
  const { definition, fields } = resource;
  const { config, prior, privateState, settings } = request;
  const legacy = definition.legacy ?? false;
  const unrecorded = privateState.unrecorded ?? [];
  // The resource's `plan` edits this in place, which must not reach the prior state or a default.
  const planned = copy(objectSpec(fields), planObject(fields, config, prior, { legacy })) as ValueObject;

  const replacedByHand = new Set<string>();
  const changed = (): string[] => (prior ? changedFields(resource, prior, planned) : []);
  const effective = (): string[] => changed().filter((name) => !unrecorded.includes(name));
  const replacedBy = (): string[] =>
    effective().filter((name) => {
      const spec = fields[name];
      const isForced = spec && forcesReplacement(spec, prior?.[name] ?? null, planned[name] ?? null, legacy);
      return isForced || replacedByHand.has(name);
    });

  definition.plan?.({
    config,
    prior,
    planned,
    settings,
    memory: privateState.memory,
    warn: diagnostics.warn,
    changes: (name: string) => effective().includes(name),
    replace: (name: string) => replacedByHand.add(name),
    isReplaced: () => replacedBy().length > 0,
  } as unknown as Planning<Schema>);
  if (!prior) return { planned, changed: [], replacedBy: [] };

  // The old SDK stored an edit of `timeouts` only along with some other change, so inherited state may lag behind.
  if (legacy && !privateState.written && changed().every((name) => name === "timeouts")) {
    return { planned: prior, changed: [], replacedBy: [] };
  }

  const replacing = replacedBy();
  const recordedOnly = changed().filter((name) => unrecorded.includes(name));
  if (recordedOnly.length > 0 && replacing.length === 0) {
    diagnostics.warn(
      "Recorded without changing the imported object",
      `The cloud cannot return ${recordedOnly.join(", ")}, so the configured value is taken to be what the object ` +
        "already has. If it is not, plan with -replace.",
      recordedOnly[0],
    );
  }

  const changing = effective();
  const causes = changing.filter((name) => name !== "timeouts");
  for (const [name, sources = []] of Object.entries(definition.derived ?? {})) {
    const spec = fields[name];
    const isAffected = causes.some((cause) => sources === "always" || sources.includes(cause));
    if (spec && isAffected && isUnset(spec, config[name] ?? null, legacy)) planned[name] = UNKNOWN;
  }
  return { planned, changed: changing, replacedBy: replacing };
}
