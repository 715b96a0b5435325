import type { Diagnostics } from "../diagnostics.ts";
import type { Declaration } from "../resource.ts";
import type { Schema } from "../schema/field.ts";
import { type Fields, objectSpec, secretsIn } from "../schema/spec.ts";
import { validateObject } from "../schema/validate.ts";
import { isEmpty, isZero, UNKNOWN, type ValueObject } from "../values.ts";

export interface Validated {
  readonly definition: Pick<Declaration<Schema>, "legacy" | "deprecated" | "conflicts" | "validate"> & {
    readonly type?: string;
  };
  readonly fields: Fields;
}

/** Checks a block of configuration: each field, then the rules that span fields. */
export function validateConfig(
  { definition, fields }: Validated,
  config: ValueObject,
  diagnostics: Diagnostics,
  writeOnlyAllowed = true,
): void {
  diagnostics.hide(secretsIn(objectSpec(fields), config));
  if (definition.deprecated) diagnostics.warn(`${definition.type} is deprecated`, definition.deprecated);
  validateObject(fields, config, { diagnostics, legacy: definition.legacy ?? false, writeOnlyAllowed });

  const isGiven = (name: string): boolean => {
    const value = config[name] ?? null;
    if (value === UNKNOWN || value === null) return false;
    return definition.legacy ? !isZero(value) : !(fields[name]?.block && isEmpty(value));
  };
  for (const group of definition.conflicts ?? []) {
    const given = group.filter(isGiven);
    if (given.length > 1) {
      diagnostics.error("Conflicting arguments", `Set only one of ${given.join(" and ")}.`, given.slice(-1));
    }
  }
  if (!diagnostics.hasErrors) definition.validate?.(config as never);
}
