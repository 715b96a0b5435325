import { isEmpty, isObject, isZero, mapValues, member, UNKNOWN, type Value, type ValueObject } from "../values.ts";
import { equivalent } from "./equivalence.ts";
import { pair } from "./pair.ts";
import { absent, type Fields, hasPart, mapChildren, nestedFields, type Spec } from "./spec.ts";

interface Rules {
  readonly legacy: boolean;
  /** A strict plan may repeat only the prior value at the same position, so a moved element is spelt as configured. */
  readonly moved?: boolean;
}

/**
 * Plans an object from its configuration and prior state alone. The engine's proposed state is not used, since it
 * merges repeated blocks by position.
 */
export function planObject(fields: Fields, config: ValueObject, prior: Value | undefined, rules: Rules): ValueObject {
  return mapValues(fields, (spec, name) =>
    planValue(spec, member(config, name) ?? null, isObject(prior) ? (member(prior, name) ?? null) : undefined, rules),
  );
}

/** Whether the configuration leaves a field to its default or to the cloud. */
export function isUnset(spec: Spec, config: Value, legacy: boolean): boolean {
  if (config === null) return true;
  if (spec.block) return isEmpty(config);
  // Modules written for the old SDK pass "" or 0 to mean "no opinion".
  if (legacy && spec.computed) return config === "" || config === 0;
  return legacy && spec.default !== undefined && config === "";
}

/** `prior` is `undefined` where the enclosing object is new. */
function planValue(spec: Spec, config: Value, prior: Value | undefined, rules: Rules): Value {
  if (spec.writeOnly) return null;
  if (config === UNKNOWN) return UNKNOWN;

  const unset = isUnset(spec, config, rules.legacy);
  if (unset && spec.computed) return prior === undefined ? UNKNOWN : prior;
  const wanted = unset ? (spec.default ?? config) : withoutNullEntries(spec, config, rules.legacy);
  const planned = nestedFields(spec) && !isEmpty(wanted) ? planNested(spec, wanted, prior, rules) : wanted;
  const keepsPrior = prior !== undefined && !rules.moved && equivalent(spec, planned, prior, rules.legacy);
  return keepsPrior ? prior : (planned ?? absent(spec));
}

/** The old SDK reads a map entry that is null as no entry. */
function withoutNullEntries(spec: Spec, config: Value, legacy: boolean): Value {
  if (!legacy || spec.shape.kind !== "map" || !isObject(config)) return config;
  return Object.fromEntries(Object.entries(config).filter(([, value]) => value !== null));
}

function planNested(spec: Spec, config: Value, prior: Value | undefined, rules: Rules): Value {
  const fields = nestedFields(spec) ?? {};
  const planOne = (element: Value, before: Value | undefined, inner = rules): Value =>
    isObject(element) ? planObject(fields, element, before, inner) : element;

  if (spec.shape.kind === "object") return planOne(config, prior);
  if (isObject(config)) return mapValues(config, (element, key) => planOne(element, member(prior, key)));

  const elements = config as Value[];
  const before = Array.isArray(prior) ? prior : [];
  if (spec.maxItems === 1 && !spec.identity) return elements.map((element) => planOne(element, before[0]));

  const identity = Object.entries(fields).filter(([name]) => spec.identity?.includes(name) ?? true);
  const isSameObject = (element: Value, candidate: Value): boolean =>
    isObject(element) &&
    identity.every(([name, field]) => {
      const was = member(candidate, name) ?? null;
      const planned = planValue(field, member(element, name) ?? null, was, { legacy: rules.legacy });
      return equivalent(field, planned, was, rules.legacy);
    });
  const partners = pair(elements, before, isSameObject);
  return elements.map((element, index) => {
    const partner = partners[index];
    const moved = rules.moved || (!rules.legacy && spec.shape.kind === "list" && partner !== index);
    return planOne(element, partner === undefined ? undefined : before[partner], { ...rules, moved });
  });
}

/** Whether going from `prior` to `planned` changes this field, or one inside it, that is marked `replaces`. */
export function forcesReplacement(spec: Spec, prior: Value, planned: Value, legacy: boolean): boolean {
  return !equivalent(spec, replacingParts(spec, prior, legacy), replacingParts(spec, planned, legacy), legacy);
}

/** An object that sets none of its replacing fields counts as absent, so it may come and go in place. */
function replacingParts(spec: Spec, value: Value, legacy: boolean): Value {
  if (spec.replaces) return (legacy ? isZero(value) : isEmpty(value)) ? null : value;
  if (!hasPart(spec, (part) => part.replaces)) return null;

  const parts = mapChildren(spec, value, (child, inner) => replacingParts(child, inner, legacy));
  if (!Array.isArray(parts) && !isObject(parts)) return parts;
  const present = Object.entries(parts).filter(([, part]) => part !== null);
  if (present.length === 0) return null;
  return Array.isArray(parts) ? present.map(([, part]) => part) : Object.fromEntries(present);
}
