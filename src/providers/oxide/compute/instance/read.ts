import type { Reading, Report } from "../../../../sdk/index.ts";
import { type Rack, relisted } from "../../client/index.ts";
import { reportTimes } from "../../fields.ts";
import { type Instance, instances, partsOf } from "../api.ts";
import { attachedDisks, diskOrder, rememberBootDisk, reportDisks } from "./disks.ts";
import { externalIpsOf, reportExternalIps } from "./external-ips.ts";
import { groupsOf } from "./groups.ts";
import { listInterfaces, reportInterfaces } from "./interfaces.ts";
import type { Shared } from "./plan.ts";
import { isRunning } from "./power.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

export async function read(rack: Rack, reading: Reading<InstanceSchema>): Promise<Report<InstanceValues> | null> {
  const { state, memory, imported } = reading;
  const instance = await rack.findStored(instances, state);
  if (!instance) return null;
  const { id, project_id, name, description, hostname, ncpus, enable_jumbo_frames } = instance;
  const [disks, interfaces, ips, groups, keys] = await Promise.all([
    attachedDisks(rack, instance, diskOrder(state)),
    listInterfaces(rack, id, state.network_interfaces),
    externalIpsOf(rack, id, state.external_ips),
    imported || state.anti_affinity_groups ? groupsOf(rack, id, state.anti_affinity_groups) : undefined,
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

/** Nothing later corrects a list that was cut short, and other keys replace the instance. */
export async function sshKeysOf(rack: Rack, instanceId: string): Promise<string[]> {
  const keys = partsOf(instanceId, "ssh-public-keys", "SSH key");
  return (await relisted(rack, (from) => from.list(keys))).map(({ id }) => id);
}

function powerOf(instance: Instance): string {
  if (instance.run_state === "failed") return "failed";
  return isRunning(instance) ? "running" : "stopped";
}
