import type { Reading, Report } from "../../../../sdk/index.ts";
import type { Rack } from "../../client/index.ts";
import { reportTimes } from "../../fields.ts";
import { type Instance, instances, partsOf } from "../api.ts";
import { attachedDisks, rememberBootDisk, reportDisks } from "./disks.ts";
import { listExternalIps, reportExternalIps } from "./external-ips.ts";
import { groupsOf } from "./groups.ts";
import { listInterfaces, reportInterfaces } from "./interfaces.ts";
import type { Shared } from "./plan.ts";
import { isRunning } from "./power.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

export async function read(rack: Rack, reading: Reading<InstanceSchema>): Promise<Report<InstanceValues> | null> {
  const { state, memory, imported } = reading;
  const instance = await rack.find(instances, state.id);
  if (!instance) return null;
  const { id, project_id, name, description, hostname, ncpus, enable_jumbo_frames } = instance;
  const [disks, interfaces, ips, groups, keys] = await Promise.all([
    attachedDisks(rack, id),
    listInterfaces(rack, id),
    listExternalIps(rack, id),
    imported || state.anti_affinity_groups ? groupsOf(rack, id) : undefined,
    // Keys matter only at creation. One that has been deleted since must not replace the instance.
    imported ? sshKeysOf(rack, id) : undefined,
  ]);

  memory.isRunning = isRunning(instance);
  if (imported) memory.unclaimed = ["anti_affinity_groups", "floating"] satisfies Shared[];
  rememberBootDisk(memory, instance, disks);
  return {
    ...{ project_id, name, description, hostname, ncpus, enable_jumbo_frames },
    host_name: hostname,
    memory: instance.memory,
    cpu_platform: instance.cpu_platform ?? null,
    auto_restart_policy: instance.auto_restart_policy ?? null,
    start_on_create: state.start_on_create ?? true,
    power_state: state.power_state && powerOf(instance),
    ...reportDisks(state, instance, disks, imported),
    ...reportInterfaces(state, interfaces, imported),
    external_ips: reportExternalIps(state.external_ips, ips, imported),
    anti_affinity_groups: groups,
    ssh_public_keys: keys,
    ...reportTimes(instance),
  };
}

export async function sshKeysOf(rack: Rack, instanceId: string): Promise<string[]> {
  return (await rack.list(partsOf(instanceId, "ssh-public-keys", "SSH key"))).map(({ id }) => id);
}

function powerOf(instance: Instance): string {
  if (instance.run_state === "failed") return "failed";
  return isRunning(instance) ? "running" : "stopped";
}
