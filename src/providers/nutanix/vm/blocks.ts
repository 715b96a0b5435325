// A VM's blocks hold what the user wrote mixed with what Prism filled in. These functions tell the two apart.
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../../http/message.ts";
import { type Schema, UNKNOWN } from "../../../sdk/index.ts";

export type Spec = Schema[string]["spec"];
export type Block = Record<string, unknown>;

/** Follows a dotted path through single blocks. It stops at an unknown, which it returns. */
export function at(value: unknown, path: string): unknown {
  return path.split(".").reduce((outer, name) => {
    const block = Array.isArray(outer) ? outer[0] : outer;
    if (block === UNKNOWN) return UNKNOWN;
    return isRecord(block) ? (block[name] ?? undefined) : undefined;
  }, value);
}

/** The text at a path, unless it is empty or unknown. */
export function textAt(value: unknown, path: string): string | undefined {
  const text = at(value, path);
  return typeof text === "string" && text !== "" ? text : undefined;
}

export function blocksOf(value: unknown): Block[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function blockAt(value: unknown, path: string): Block | undefined {
  return blocksOf(at(value, path))[0];
}

export function isKnown(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).every(isKnown) : value !== UNKNOWN;
}

function fieldsOf({ shape }: Spec): [string, Spec][] {
  return "element" in shape && shape.element.shape.kind === "object" ? Object.entries(shape.element.shape.fields) : [];
}

function isVariant(spec: Spec): boolean {
  return spec.wire?.startsWith("$") ?? false;
}

function isZero(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

/** Just what a configuration asks for, or `undefined` if that is nothing. Unlike elsewhere, 0 can be meant: an index. */
export function written(spec: Spec, value: unknown): unknown {
  if (value === UNKNOWN) return value;
  if (!spec.optional && !spec.required) return undefined;
  if (!spec.block) return value === null || value === undefined || value === "" ? spec.default : value;

  const blocks = blocksOf(value).map((block) => {
    const parts = fieldsOf(spec)
      .filter(([name]) => !(/^(disk_size_bytes|boot_order)$/.test(name) && isZero(block[name])))
      .map(([name, field]) => [name, written(field, block[name])]);
    return Object.fromEntries(parts.filter(([, part]) => part !== undefined));
  });
  const saysNothing = spec.maxItems === 1 && !isVariant(spec) && isZero(blocks[0]);
  return blocks.length === 0 || saysNothing ? undefined : blocks;
}

/** Whether `actual` has all that is `wanted`. With `orLacks`, it may also be silent about any part. */
export function satisfies(spec: Spec, wanted: unknown, actual: unknown, orLacks = false): boolean {
  if (wanted === UNKNOWN) return false;
  if (wanted === undefined || (orLacks && actual === undefined)) return true;
  if (!spec.block) {
    if (isZero(wanted) || isZero(actual)) return isZero(wanted) && isZero(actual);
    const meaning = (value: unknown): unknown => spec.canonical?.(value as string) ?? value;
    return isKnown(wanted) && isDeepStrictEqual(meaning(wanted), meaning(actual));
  }
  const [asked, held] = [blocksOf(wanted), blocksOf(actual)];
  if (asked.length !== held.length && (spec.maxItems !== 1 || isVariant(spec))) return false;
  return asked.every((block, index) =>
    fieldsOf(spec).every(([name, field]) => satisfies(field, block[name], held[index]?.[name], orLacks)),
  );
}

/** Plans what is `wanted`. The rest stays as in `prior`, or is unknown where that is `undefined`. */
export function complete(spec: Spec, wanted: unknown, prior: unknown): unknown {
  if (prior !== undefined && satisfies(spec, wanted, prior)) return prior;
  if (wanted === undefined && spec.computed) return UNKNOWN;
  if (wanted === undefined) return spec.block ? [] : null;
  if (wanted === UNKNOWN || !spec.block) return wanted;

  const fields = fieldsOf(spec);
  return blocksOf(wanted).map((block, index) => {
    const before = blocksOf(prior)[index];
    const picksVariant = fields.some(([name, field]) => isVariant(field) && block[name] !== undefined);
    const plan = (name: string, field: Spec): unknown =>
      picksVariant && isVariant(field) && block[name] === undefined ? [] : complete(field, block[name], before?.[name]);
    return Object.fromEntries(fields.map(([name, field]) => [name, plan(name, field)]));
  });
}

/** The first two members of one union that are both written, at any depth. */
export function rivalVariants(spec: Spec, wanted: unknown): string[] | undefined {
  const fields = fieldsOf(spec);
  for (const block of blocksOf(wanted)) {
    const picked = fields.filter(([name, field]) => isVariant(field) && Array.isArray(block[name]));
    if (picked.length > 1) return picked.map(([name]) => name);
    const inner = fields.map(([name, field]) => rivalVariants(field, block[name])).find(Boolean);
    if (inner) return inner;
  }
  return undefined;
}
