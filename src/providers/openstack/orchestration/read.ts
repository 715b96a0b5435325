import { fromWire, type Reading, type Report, type State } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { managedEntries } from "../managed.ts";
import { findStack, givenParameters, lookUpStack, MASK, type Output, type Stack, tagsOf } from "./api.ts";
import { type StackSchema, schema } from "./schema.ts";

type StackState = State<StackSchema>;

/** What the incumbent's state holds, and so what expressions compare with. */
const NEVER = "0001-01-01T00:00:00Z";

export async function readStack(cloud: Cloud, reading: Reading<StackSchema>): Promise<Report<StackState> | null> {
  const { state, imported, memory } = reading;
  const stack = imported ? await lookUpStack(cloud, state.id) : await findStack(cloud, state.id, state.name);
  // A deleted stack answers until the operator purges it.
  if (!stack || stack.stack_status === "DELETE_COMPLETE") return null;
  if (stack.stack_status === "UPDATE_COMPLETE") delete memory.isUpdateUnfinished;
  return {
    ...fromWire(schema, stack),
    id: stack.id,
    tags: tagsOf(stack),
    updated_time: stack.updated_time === null ? NEVER : stack.updated_time,
    parameters: await readParameters(cloud, stack, reading),
    outputs: stack.outputs && readOutputs(stack.outputs, state),
  };
}

/** A hidden parameter keeps its value in state. After an import that is the mask, so the plan shows what is sent. */
async function readParameters(
  cloud: Cloud,
  stack: Stack,
  { state, imported }: Reading<StackSchema>,
): Promise<Record<string, string> | undefined> {
  if (!imported && Object.keys(state.parameters ?? {}).length === 0) return undefined;
  const given = managedEntries(await givenParameters(cloud, stack), state.parameters, imported);
  if (!given) return undefined;
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, value === MASK ? (state.parameters?.[name] ?? MASK) : value]),
  );
}

/** Heat's order differs from one of its processes to the next, so outputs keep their places, and new ones follow. */
function readOutputs(outputs: readonly Output[], state: StackState): StackState["outputs"] {
  const keys = outputs.map(({ output_key }) => output_key).sort();
  const order = [...new Set([...(state.outputs ?? []).map(({ output_key }) => output_key), ...keys])];
  return outputs
    .toSorted((a, b) => order.indexOf(a.output_key) - order.indexOf(b.output_key))
    .map(({ output_key, output_value, description }) => ({
      output_key,
      output_value: asText(output_value ?? ""),
      description: description ?? "",
    }));
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
