import { ArgumentError, type Planning, UNKNOWN } from "../../../sdk/index.ts";
import type { StackSchema } from "./schema.ts";

const REPORTED = [
  "outputs",
  "status",
  "status_reason",
  "description",
  "template_description",
  "capabilities",
  "notification_topics",
  "creation_time",
  "updated_time",
] as const;

export function planStack(planning: Planning<StackSchema>): void {
  refuseRenaming(planning);
  ignoreReported(planning);
  planAfterFailure(planning);
}

/** The incumbent plans a new name as an update that does nothing, so its users do not expect to lose the stack. */
function refuseRenaming({ prior, planned, changes, isReplaced }: Planning<StackSchema>): void {
  if (!prior || !changes("name") || planned.name === UNKNOWN || isReplaced()) return;
  throw renamingRefused(prior.name);
}

export function renamingRefused(name: string): Error {
  return new ArgumentError(
    "name",
    `Heat cannot rename a stack. Set name to ${JSON.stringify(name)}, or, to replace the stack and lose its ` +
      "resources, taint it first.",
  );
}

function ignoreReported({ prior, config, planned, warn }: Planning<StackSchema>): void {
  for (const name of REPORTED) {
    const value = config[name];
    if (value === null || (value !== UNKNOWN && value.length === 0)) continue;
    warn(`Heat takes no ${name}`, `It only reports ${name}, so the configured value is ignored. Remove it.`, name);
    if (prior) Object.assign(planned, { [name]: prior[name] });
  }
}

/** Heat keeps the template and parameters of an update that fails, so nothing else would differ in the next plan. */
function planAfterFailure({ prior, planned, memory, warn }: Planning<StackSchema>): void {
  if (memory.isUpdateUnfinished) planned.status = "UPDATE_COMPLETE";
  else if (prior?.status?.endsWith("_FAILED")) warn(`The stack is ${prior.status}`, prior.status_reason ?? "");
}
