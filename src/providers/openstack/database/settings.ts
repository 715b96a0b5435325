// A configuration holds every value as text, while Trove insists on each parameter's own type.
import { blockList, bool, type Field, string } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { parametersOf, type Setting } from "./api.ts";
import type { Datastore } from "./datastore.ts";

type Block = { name: string; value: string; string_type: boolean | null };

/** What Trove shows in place of a value whose name suggests a secret. */
const MASK = "***";

export const settingBlocks: Field<Block[]> = blockList("A parameter of the datastore. The order does not matter.", {
  name: string("Its name, such as `max_connections`.").required(),
  value: string("Its value, which is sent as the type that Trove gives for the parameter.").required(),
  string_type: bool("Whether to send the value as text in any case.").optional(),
})
  .identifiedBy("name")
  .comparedAs((blocks) =>
    blocks
      .map((block) => ({ ...block, string_type: null }))
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)),
  );

function numberIn(text: string): number | undefined {
  if (/^(true|t|on)$/i.test(text)) return 1;
  if (/^(false|f|off)$/i.test(text)) return 0;
  return /^[+-]?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

/** A value that does not fit its type stays text, for Trove to refuse. */
function typed({ name, value, string_type }: Block, type: string | undefined): Setting {
  const number = string_type || type === "string" ? undefined : numberIn(value);
  if (number === undefined) return value;
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) {
    throw new Error(`The value of ${name} is above ${Number.MAX_SAFE_INTEGER}, and could not be sent exactly.`);
  }
  return type === "boolean" && (number === 0 || number === 1) ? number === 1 : number;
}

export async function valuesOf(
  cloud: Cloud,
  { type, version }: Datastore,
  blocks: readonly Block[],
): Promise<Record<string, Setting>> {
  const parameters = blocks.length > 0 ? await cloud.list(parametersOf(type, version)) : [];
  const types = new Map(parameters.map(({ name, type }) => [name.toLowerCase(), type]));
  return Object.fromEntries(blocks.map((block) => [block.name, typed(block, types.get(block.name.toLowerCase()))]));
}

/** The blocks for Trove's values, in the order and spelling of those that are known. */
export function blocksOf(values: Readonly<Record<string, Setting>>, known: readonly Block[]): Block[] {
  const kept = known.flatMap((block) => {
    const actual = Object.hasOwn(values, block.name) ? values[block.name] : undefined;
    if (actual === undefined) return [];
    const isSame = actual === MASK || (typeof actual !== "string" && numberIn(block.value) === Number(actual));
    return [isSame ? block : { ...block, value: String(actual) }];
  });
  const others = Object.entries(values).filter(([name]) => !known.some((block) => block.name === name));
  return [...kept, ...others.map(([name, value]) => ({ name, value: String(value), string_type: null }))];
}
