// From one object to the arguments of its block.
import { looksSecret } from "../http/redact.ts";
import type { Entry } from "../providers/openstack/listing/census.ts";
import type { Listing } from "../providers/openstack/listing/listing.ts";
import { Diagnostics } from "../sdk/diagnostics.ts";
import type { Resource } from "../sdk/resource.ts";
import { type Imported, importObject } from "../sdk/runtime/importing.ts";
import { changedFields, planChange } from "../sdk/runtime/plan-change.ts";
import type { Session } from "../sdk/runtime/session.ts";
import { validateConfig } from "../sdk/runtime/validate-config.ts";
import { configurationOf } from "../sdk/schema/configuration.ts";
import { equivalent } from "../sdk/schema/equivalence.ts";
import type { Spec } from "../sdk/schema/spec.ts";
import { isEmpty, isObject, isZero, mapValues, type Value, type ValueObject } from "../sdk/values.ts";

/** The login decides these. */
const OF_THE_LOGIN = ["region", "tenant_id", "project_id"];

export interface Draft {
  readonly entry: Entry;
  readonly resource: Resource<unknown>;
  readonly config: ValueObject;
  /** Arguments that an import cannot read, so that a plan would show them as a change. */
  readonly unread: readonly string[];
  /** The entries of maps that were left out as secret. */
  readonly withheld: readonly (readonly [argument: string, key: string])[];
}

/** Resolves to the reason for leaving the object out, unless the provider plans no change for its draft. */
export async function draftOf(session: Session, resource: Resource<unknown>, entry: Entry): Promise<Draft | string> {
  const { found, listing } = entry;
  if (found.id !== found.id.normalize()) return "Its id is not in Unicode's composed form, which an import needs";
  const diagnostics = new Diagnostics();
  const imported = await importObject(session, resource, { id: found.id }, diagnostics);
  if (!imported) return diagnostics.hasErrors ? `It could not be read: ${errorIn(diagnostics)}` : "It went away";

  const { state } = imported;
  const arranged = (await found.arrange?.(state)) as ValueObject | undefined;
  const values = mapValues(resource.fields, (spec, name) => {
    const value = arranged && Object.hasOwn(arranged, name) ? (arranged[name] ?? null) : (state[name] ?? null);
    return isCloudsChoice(listing, name, spec, value) ? null : value;
  });
  const config = configurationOf(resource.fields, values, resource.definition);
  const unread = Object.keys(config).filter(
    (name) => resource.fields[name]?.unreadable && !isEmpty(config[name] ?? null) && isEmpty(state[name] ?? null),
  );
  return (
    objection(session, resource, imported, config, unread) ?? { entry, resource, unread, ...withoutSecrets(config) }
  );
}

function isCloudsChoice({ chosen = [], usual = {} }: Listing, name: string, spec: Spec, value: Value): boolean {
  if (OF_THE_LOGIN.includes(name) || chosen.includes(name)) return true;
  const defaults = usual[name] as readonly Value[] | undefined;
  if (!spec.computed) return false;
  return defaults ? defaults.some((other) => equivalent(spec, value, other, false)) : isZero(value);
}

/** Validates and plans, as the engine will. */
function objection(
  { settings }: Session,
  resource: Resource<unknown>,
  { state: prior, privateState }: Imported,
  written: ValueObject,
  ignored: readonly string[],
): string | undefined {
  const diagnostics = new Diagnostics();
  try {
    validateConfig(resource, written, diagnostics);
    const config = mapValues(written, (value, name) => (ignored.includes(name) ? (prior[name] ?? null) : value));
    if (!diagnostics.hasErrors) {
      const { planned } = planChange(resource, { config, prior, privateState, settings }, diagnostics);
      const changed = changedFields(resource, prior, planned);
      if (changed.length > 0) return `The next plan would change its ${changed.join(", ")}`;
    }
  } catch (error) {
    diagnostics.caught("", error);
  }
  return diagnostics.hasErrors ? `Its type cannot describe it: ${errorIn(diagnostics)}` : undefined;
}

function errorIn({ list }: Diagnostics): string {
  return list.find(({ severity }) => severity === "error")?.detail.replace(/\s+/g, " ") ?? "";
}

function withoutSecrets(whole: ValueObject): Pick<Draft, "config" | "withheld"> {
  const withheld: [string, string][] = [];
  const config = mapValues(whole, (value, name) => {
    if (!isObject(value)) return value;
    const isSecret = ([key, text]: [string, Value]): boolean => typeof text === "string" && looksSecret(key, text);
    for (const [key] of Object.entries(value).filter(isSecret)) withheld.push([name, key]);
    return Object.fromEntries(Object.entries(value).filter((pair) => !isSecret(pair)));
  });
  return { config, withheld };
}
