import { type Memory, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import { diskOrder, planDisks } from "./disks.ts";
import { ifKnown, isSameSet, normalIds, without } from "./ids.ts";
import { planInterfaces } from "./interfaces.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

type InstancePlanning = Planning<InstanceSchema>;

/** What other resources can attach to an instance too. */
export type Shared = "anti_affinity_groups" | "floating";

/** What an import found and no update has configured since. While it is unset, it may be another resource's. */
export function unclaimed(memory: Readonly<Memory>): Shared[] {
  return (memory.unclaimed as Shared[] | undefined) ?? [];
}

export function plan(planning: InstancePlanning): void {
  const { config, prior, planned } = planning;
  planned.hostname = config.hostname ?? config.host_name ?? prior?.hostname ?? planned.name;
  planned.host_name = config.host_name ?? (planning.changes("hostname") || !prior ? planned.hostname : prior.host_name);
  if (!prior) planned.ssh_public_keys = config.ssh_public_keys;
  planDisks(planning);
  planInterfaces(planning);
  planShared(planning);
  warnOfStop(planning);
}

/** Taking these arguments out of the configuration undoes them, unless they are unclaimed. */
function planShared({ config, prior, planned, memory }: InstancePlanning): void {
  const isKept = (part: Shared): boolean => prior !== null && unclaimed(memory).includes(part);
  if (config.anti_affinity_groups === null && !isKept("anti_affinity_groups")) planned.anti_affinity_groups = null;

  const floating = (isKept("floating") && prior?.external_ips?.floating) || null;
  if (config.external_ips === null) {
    planned.external_ips = floating && { ephemeral: null, floating };
  } else if (config.external_ips !== UNKNOWN && config.external_ips.floating === null) {
    Object.assign(planned.external_ips ?? {}, { floating });
  }
}

function warnOfStop(planning: InstancePlanning): void {
  const { prior, planned, memory, warn, isReplaced } = planning;
  if (!prior || isReplaced() || memory.isRunning === false || planned.power_state === "stopped") return;
  const reasons = reasonsToStop(planning, prior);
  if (reasons.length === 0) return;
  warn(
    "The instance will be stopped for this change",
    `The rack changes ${reasons.join(", ")} only on a stopped instance, so "${prior.name}" will be stopped, ` +
      "changed and started again.",
    reasons[0],
  );
}

function reasonsToStop({ planned, changes }: InstancePlanning, prior: InstanceValues): string[] {
  const { boot_disk_id, disk_attachments } = planned;
  const disks = ifKnown<InstanceValues>({ boot_disk_id, disk_attachments });
  const groups = ifKnown<string[] | null>(planned.anti_affinity_groups);
  const interfaces = ifKnown<unknown[] | null>(planned.network_interfaces);
  const reasons = {
    ncpus: true,
    memory: true,
    cpu_platform: true,
    boot_disk_id: true,
    disk_attachments: !disks || !isSameSet(diskOrder(disks), diskOrder(prior)),
    network_interfaces: interfaces === undefined || Boolean(interfaces?.length || prior.network_interfaces?.length),
    anti_affinity_groups:
      groups === undefined || without(normalIds(groups), normalIds(prior.anti_affinity_groups)).length > 0,
  };
  return (Object.keys(reasons) as (keyof typeof reasons)[]).filter((name) => changes(name) && reasons[name]);
}
