import type { Creation, Values } from "../../../sdk/index.ts";
import type { ByKey, Cloud } from "../client/index.ts";
import { collision, isRefusal } from "../errors.ts";
import { isSameSet } from "../managed.ts";
import {
  givenParameters,
  MASK,
  ownStacksNamed,
  type Stack,
  stacks,
  stacksNamed,
  tagsOf,
  WITHOUT_OUTPUTS,
} from "./api.ts";
import { bundleOf } from "./bundle.ts";
import type { StackSchema } from "./schema.ts";
import { awaitIdle, stackFailure } from "./status.ts";

type Holder = Stack & { readonly given?: Readonly<Record<string, string>> };

export async function createStack(cloud: Cloud, { values, save }: Creation<StackSchema>): Promise<void> {
  const { fields, secrets } = await bundleOf(cloud, values);
  const stack_name = values.name;

  // Heat wraps the stack in its reply, but not in the request.
  async function send(body: object): Promise<Stack> {
    const call = { method: "POST", path: stacks.path, body, secrets } as const;
    return { stack_name, id: (await cloud.call<{ stack: Stack }>(stacks.service, call)).stack.id };
  }
  const made = await cloud
    .create<Holder>(stacks, { stack_name, ...fields, ...settingsOf(values) }, { proof: byName(values), send })
    .catch(async (error: unknown) => {
      const [holder] = isRefusal(error, 409) ? await ownStacksNamed(cloud, stack_name) : [];
      throw holder ? collision(`A stack named ${stack_name}`, holder.id) : error;
    });
  save({ id: made.id });

  const stack = await awaitIdle(cloud, made, "created");
  if (stack.stack_status !== "CREATE_COMPLETE") throw await stackFailure(cloud, stack, "created", secrets);
}

export function settingsOf({ disable_rollback, timeout, tags }: Values<StackSchema>): Record<string, unknown> {
  return {
    // Heat's own default is true, but the incumbent sends false.
    disable_rollback: disable_rollback ?? false,
    timeout_mins: timeout || undefined,
    tags: tags?.join(",") || undefined,
  };
}

/** A marker would cost an update of the whole stack to take off. */
function byName({ name, disable_rollback, timeout, tags, parameters }: Values<StackSchema>): ByKey<Holder> {
  return {
    by: "key",
    async around(cloud) {
      const [listed] = await ownStacksNamed(cloud, name);
      if (!listed) return [];
      const stack = await cloud.get(stacksNamed(name), listed.id, { query: WITHOUT_OUTPUTS });
      return [{ ...stack, given: await givenParameters(cloud, stack) }];
    },
    holds: () => true,
    isAsSent: (stack) =>
      stack.disable_rollback === Boolean(disable_rollback) &&
      (stack.timeout_mins ?? 0) === (timeout ?? 0) &&
      isSameSet(tagsOf(stack) ?? [], tags) &&
      Object.entries(parameters ?? {}).every(([key, value]) => [value, MASK].includes(stack.given?.[key] ?? "")),
  };
}
