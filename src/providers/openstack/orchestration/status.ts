import { redactText } from "../../../http/redact.ts";
import type { Cloud } from "../client/index.ts";
import { callStack, type Stack, stacksNamed, WITHOUT_OUTPUTS } from "./api.ts";

interface StackEvent {
  readonly resource_status?: string;
  readonly resource_status_reason?: string;
}

export function awaitIdle(cloud: Cloud, { id, stack_name }: Stack, what: string): Promise<Stack> {
  return cloud.waitFor(`stack ${stack_name} to be ${what}`, async () => {
    const stack = await cloud.get(stacksNamed(stack_name), id, { query: WITHOUT_OUTPUTS });
    // Without the convergence engine, a stack is INIT_COMPLETE until its create begins.
    const isBusy = stack.stack_status?.endsWith("_IN_PROGRESS") || stack.stack_status === "INIT_COMPLETE";
    return isBusy ? undefined : stack;
  });
}

export async function stackFailure(
  cloud: Cloud,
  stack: Stack,
  what: string,
  secrets: readonly string[] = [],
): Promise<Error> {
  const cause = stack.stack_status === "ROLLBACK_COMPLETE" ? await lastFailure(cloud, stack) : undefined;
  const reason = redactText(cause ?? (stack.stack_status_reason || "Heat gives no reason."), secrets);
  return new Error(`Stack ${stack.stack_name} was not ${what}; its status is ${stack.stack_status}. ${reason}`);
}

/** A rollback overwrites the reason for it, which is then only in the events. */
async function lastFailure(cloud: Cloud, stack: Stack): Promise<string | undefined> {
  const query = { resource_status: "FAILED", sort_dir: "desc", limit: 1 };
  const reply = await callStack<{ events?: StackEvent[] }>(cloud, stack, { method: "GET", query }, "events").catch(
    () => undefined,
  );
  return reply?.events?.find((event) => event.resource_status?.endsWith("FAILED"))?.resource_status_reason;
}
