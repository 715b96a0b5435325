import type { Review } from "../../../../sdk/index.ts";
import type { Rack } from "../../client/index.ts";
import { excessOverQuota } from "../warnings.ts";
import type { InstanceSchema } from "./schema.ts";

const QUOTAS = [
  ["ncpus", "cpus"],
  ["memory", "memory"],
] as const;

/** Warns of an instance that could never run. A stopped one counts against no quota. */
export async function review(rack: Rack, reviewing: Review<InstanceSchema>): Promise<void> {
  const { prior, planned, changes, isReplaced, warn } = reviewing;
  const isNew = !prior || isReplaced();
  const staysStopped = planned.power_state ? planned.power_state === "stopped" : isNew && !planned.start_on_create;
  if (staysStopped) return;

  for (const [field, resource] of QUOTAS) {
    const amount = planned[field];
    if (typeof amount !== "number" || !(isNew || changes(field) || changes("power_state"))) continue;
    const excess = await excessOverQuota(rack, resource, amount);
    if (!excess) continue;
    const fate = isNew ? "is destroyed first, unless create_before_destroy is set" : "will be left stopped";
    const detail = `The instance ${excess}, so it cannot start.${prior ? ` "${prior.name}" ${fate}.` : ""}`;
    warn("The instance is larger than the silo's quota", detail, field);
  }
}
