import { type Diagnostics, formatPath, type Path } from "../diagnostics.ts";
import { ExactNumber, isEmpty, isKnown, isObject, member, UNKNOWN, type Value } from "../values.ts";
import type { Fields, Spec } from "./spec.ts";

interface Scope {
  readonly diagnostics: Diagnostics;
  readonly legacy: boolean;
  readonly writeOnlyAllowed: boolean;
}

interface Position {
  readonly path: Path;
  /** Where the engine can point. It has no address for an element of a set, so this stops at the set. */
  readonly anchor?: Path;
  readonly sensitive?: boolean;
}

/** Reports every known value that breaks its field's rules. Unknown ones come again when they are known. */
export function validateObject(fields: Fields, config: Value, scope: Scope, at: Position = { path: [] }): void {
  for (const [name, spec] of Object.entries(fields)) {
    const sensitive = at.sensitive || spec.sensitive || spec.writeOnly;
    validateValue(spec, member(config, name) ?? null, scope, { ...at, path: [...at.path, name], sensitive });
  }
}

function validateValue(spec: Spec, value: Value, scope: Scope, at: Position): void {
  if (value === null) {
    if (spec.required) refuse(scope, at, "is required, and cannot be null");
    return;
  }
  if (spec.writeOnly && !scope.writeOnlyAllowed) {
    refuse(scope, at, "is write-only, which needs OpenTofu or Terraform 1.11 or later");
  }
  if (value === UNKNOWN || (scope.legacy && spec.optional && value === "")) return;
  if (spec.deprecated && !isEmpty(value)) {
    scope.diagnostics.warn(`${formatPath(at.path)} is deprecated`, spec.deprecated, at.anchor ?? at.path);
  }

  if (!validateChildren(spec, value, scope, at) || !isKnown(value)) return;
  const fault = faultOf(spec, value);
  if (fault) {
    refuse(scope, at, !at.sensitive && isFitToQuote(value) ? `${fault}; it is ${JSON.stringify(value)}` : fault);
  }
}

/** A URL may hold a password, in a field that is not sensitive otherwise. */
function isFitToQuote(value: Value): boolean {
  return typeof value !== "object" && String(value).length <= 80 && !/:.*@/s.test(String(value));
}

/** Returns false if an element is null, as the collection's own checks do not expect that. */
function validateChildren({ shape }: Spec, value: Value, scope: Scope, at: Position): boolean {
  if (shape.kind === "object") validateObject(shape.fields, value, scope, at);
  if (!("element" in shape)) return true;

  const anchor = at.anchor ?? (shape.kind === "set" ? at.path : undefined);
  const entries = isObject(value)
    ? Object.entries(value).map(([key, element]) => [{ key }, element] as const)
    : [...(value as Value[]).entries()];
  for (const [step, element] of entries) {
    const inner = { ...at, anchor, path: shape.kind === "set" ? at.path : [...at.path, step] };
    if (element !== null) validateValue(shape.element, element, scope, inner);
    else if (!(scope.legacy && shape.kind === "map")) refuse(scope, { ...at, anchor }, "cannot hold null");
  }
  return entries.every(([, element]) => element !== null);
}

function faultOf(spec: Spec, value: Value): string | undefined {
  if (spec.shape.kind === "int" && (value instanceof ExactNumber || !Number.isSafeInteger(value))) {
    return "must be a whole number of at most 15 digits";
  }
  if (spec.maxItems !== undefined && Array.isArray(value) && value.length > spec.maxItems) {
    return `can hold at most ${spec.maxItems}, not ${value.length}`;
  }
  if (spec.choices && !spec.choices.includes(value)) {
    return `must be one of ${spec.choices.map((choice) => JSON.stringify(choice)).join(", ")}`;
  }
  for (const check of spec.checks ?? []) {
    const fault = check(value);
    if (fault) return fault;
  }
  return undefined;
}

function refuse({ diagnostics }: Scope, at: Position, fault: string): void {
  const name = formatPath(at.path);
  diagnostics.error(`Invalid ${name}`, `${name} ${fault}.`, at.anchor ?? at.path);
}
