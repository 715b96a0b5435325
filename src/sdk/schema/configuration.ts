import { isEmpty, isObject, mapValues, member, type Value, type ValueObject } from "../values.ts";
import { equivalent } from "./equivalence.ts";
import { absent, type Fields, isConfigurable, nestedFields, type Spec } from "./spec.ts";

interface Rules {
  readonly legacy?: boolean;
  readonly conflicts?: readonly (readonly string[])[];
}

/**
 * What a user would write to get these values: no result, default, blank or secret, and of arguments that conflict
 * only the first. Whatever is left out is null, or an empty collection of blocks.
 */
export function configurationOf(fields: Fields, values: Value, { legacy = false, conflicts = [] }: Rules): ValueObject {
  const config = mapValues(fields, (spec, name) => argumentOf(spec, member(values, name) ?? null, legacy));
  for (const group of conflicts) {
    const [, ...others] = group.filter((name) => !isEmpty(config[name] ?? null));
    for (const name of others) config[name] = absent(fields[name] as Spec);
  }
  return config;
}

function argumentOf(spec: Spec, value: Value, legacy: boolean): Value {
  if (value === null || !isConfigurable(spec) || spec.sensitive || spec.writeOnly) return absent(spec);
  if (!spec.required && goesWithoutSaying(spec, value, legacy)) return absent(spec);

  const fields = nestedFields(spec);
  if (!fields) return value;
  const one = (element: Value): ValueObject => configurationOf(fields, element, { legacy });
  if (spec.shape.kind === "object") return one(value);
  if (isObject(value)) return mapValues(value, one);
  const elements = (value as Value[]).map(one);
  const saysNothing = elements.every((element) => Object.values(element).every(isEmpty));
  return spec.computed && saysNothing ? absent(spec) : elements;
}

function goesWithoutSaying(spec: Spec, value: Value, legacy: boolean): boolean {
  if (spec.default !== undefined) return equivalent(spec, value, spec.default, legacy);
  // Where the cloud fills a value in, false and 0 may be choices.
  return legacy && !spec.computed ? equivalent(spec, value, null, legacy) : isEmpty(value);
}
