import { isEmpty, isKnown, isObject, mapValues, member, UNKNOWN, type Value, type ValueObject } from "../values.ts";
import { equivalent } from "./equivalence.ts";
import { pair } from "./pair.ts";
import { absent, type Fields, isConfigurable, nestedFields, type Spec, settle } from "./spec.ts";

/**
 * Makes new state from what the cloud reported and what was `expected` (the prior state, or the plan).
 * Whatever means the same keeps its expected spelling, and whatever was not reported keeps its expected value.
 */
export function reconcileObject(fields: Fields, report: unknown, expected: Value, legacy: boolean): ValueObject {
  refuseStrayField(fields, report);
  return reconcileFields(fields, report, expected, legacy);
}

function reconcileFields(fields: Fields, report: unknown, expected: Value, legacy: boolean): ValueObject {
  return mapValues(fields, (spec, name) => {
    const was = isObject(expected) ? (member(expected, name) ?? null) : expectedOfNew(spec, legacy);
    return reconcile(spec, member(report, name), was, legacy);
  });
}

/**
 * TypeScript lets a function return more than its type names, so a misspelt field would go unread for ever.
 * Nested objects are exempt: they often come straight from a cloud, which may add fields.
 */
function refuseStrayField(fields: Fields, report: unknown): void {
  const stray = Object.keys(isObject(report) ? report : {}).find((name) => !Object.hasOwn(fields, name));
  if (stray !== undefined) throw new TypeError(`the field ${JSON.stringify(stray)} was reported, but is not declared`);
}

/** In an object that was not expected, a field that the user may leave null is taken to have been left so. */
function expectedOfNew(spec: Spec, legacy: boolean): Value {
  return legacy || spec.required || spec.computed || spec.default !== undefined ? UNKNOWN : absent(spec);
}

function reconcile(spec: Spec, reported: Value | undefined, expected: Value, legacy: boolean): Value {
  if (spec.writeOnly) return null;
  if (reported === undefined && expected !== UNKNOWN) return settle(spec, expected);

  let value = reported ?? nothing(spec, legacy);
  // Clouds say "" or [] where the user said nothing, and the reverse, and the engine holds a strict type to its plan.
  const awaitsValue = expected === null && (spec.computed || spec.required);
  if (isEmpty(value) && isEmpty(expected) && !awaitsValue) return expected;
  const hasParts = spec.shape.kind === "object" ? value !== null : !isEmpty(value);
  if (nestedFields(spec) && hasParts) value = reconcileNested(spec, value, expected, legacy);
  const fillsGap = legacy && spec.computed && expected === null;
  return !fillsGap && equivalent(spec, value, expected, legacy) ? expected : value;
}

/** Expressions written for the old SDK count on a computed value being empty rather than null. */
function nothing(spec: Spec, legacy: boolean): Value {
  if (!legacy || !spec.computed) return spec.default ?? absent(spec);
  const zeroes = {
    string: "",
    bool: false,
    int: 0,
    number: 0,
    list: [],
    set: [],
    map: {},
    object: null,
    dynamic: null,
  };
  return zeroes[spec.shape.kind];
}

function reconcileNested(spec: Spec, reported: Value, expected: Value, legacy: boolean): Value {
  const fields = nestedFields(spec) ?? {};
  const one = (element: Value, was: Value | undefined): Value => reconcileFields(fields, element, was ?? null, legacy);

  if (spec.shape.kind === "object") return one(reported, expected);
  if (isObject(reported)) return mapValues(reported, (element, key) => one(element, member(expected, key)));

  const elements = reported as Value[];
  const before = Array.isArray(expected) ? expected : [];
  if (spec.maxItems === 1 && !spec.identity) return elements.map((element) => one(element, before[0]));

  const identity = Object.entries(fields).filter(
    ([name, field]) => spec.identity?.includes(name) ?? isConfigurable(field),
  );
  const isSameObject = (element: Value, candidate: Value): boolean =>
    identity.every(([name, field]) => {
      const now = member(element, name);
      const was = member(candidate, name) ?? null;
      return now === undefined || !isKnown(was) || equivalent(field, reconcile(field, now, was, legacy), was, legacy);
    });
  const partners = pair(elements, before, isSameObject);
  return elements.map((element, index) => one(element, before[partners[index] ?? -1]));
}
