import type { Update } from "../../../../sdk/index.ts";
import type { Rack } from "../../client/index.ts";
import { instances } from "../api.ts";
import { prepareInterfaces } from "./change-interfaces.ts";
import { attachDisk, attachedDisks, detachDisk, diskOrder, freeDisks } from "./disks.ts";
import { attachIps, detachIps, externalIpsOf, ipChanges } from "./external-ips.ts";
import { groupsOf, joinGroup, leaveGroup } from "./groups.ts";
import { normalIds, without } from "./ids.ts";
import { unclaimed } from "./plan.ts";
import { inTurnOf, start, stop, stopFor } from "./power.ts";
import type { InstanceSchema } from "./schema.ts";
import { changeSettings, type Settings } from "./settings.ts";

type InstanceUpdate = Update<InstanceSchema>;

interface Work {
  readonly needsStop: boolean;
  run(): Promise<void>;
}

const SETTINGS_NEEDING_STOP = ["ncpus", "memory", "cpu_platform", "boot_disk_id"] as const;
const SETTINGS = [...SETTINGS_NEEDING_STOP, "auto_restart_policy", "enable_jumbo_frames"] as const;

export function update(rack: Rack, change: InstanceUpdate): Promise<void> {
  const { prior, values, config, memory } = change;
  return inTurnOf(rack, prior.id, async () => {
    const work = await prepare(rack, change);
    // If this fails between attaching an implied boot disk and setting it, the next plan must know.
    if (change.changed.has("boot_disk_id")) memory.nextBootDisk = values.boot_disk_id?.toLowerCase();

    if (values.power_state === "stopped") await stop(rack, prior.id);
    await (work.needsStop ? stopFor(rack, prior.id, work.run) : work.run());
    if (values.power_state === "running") await start(rack, prior.id);

    const configured = { anti_affinity_groups: config.anti_affinity_groups, floating: config.external_ips?.floating };
    memory.unclaimed = unclaimed(memory).filter((part) => !configured[part]);
    memory.nextBootDisk = undefined;
    if (change.changed.has("boot_disk_id")) memory.bootDisk = undefined;
  });
}

/**
 * Holds the changed arguments against the rack, not against state: a replaced disk has detached itself by now.
 * It only reads, so whatever can be refused here is refused while the instance still runs.
 */
async function prepare(rack: Rack, { prior, values, changed }: InstanceUpdate): Promise<Work> {
  const { id } = prior;
  const instance = await rack.get(instances, id);
  const groups = normalIds(values.anti_affinity_groups);
  const [attached, memberships, found, changeInterfaces] = await Promise.all([
    attachedDisks(rack, instance, [...diskOrder(prior), ...diskOrder(values)]),
    changed.has("anti_affinity_groups") ? groupsOf(rack, id, groups) : undefined,
    changed.has("external_ips") ? externalIpsOf(rack, id, prior.external_ips) : undefined,
    changed.has("network_interfaces")
      ? prepareInterfaces(rack, id, prior.network_interfaces ?? [], values.network_interfaces ?? [])
      : undefined,
  ]);

  const wanted = { ...values, boot_disk_id: values.boot_disk_id?.toLowerCase() ?? null };
  const edited = SETTINGS.filter((name) => changed.has(name) && (instance[name] ?? null) !== wanted[name]);
  const settings: Settings = Object.fromEntries(edited.map((name) => [name, wanted[name]]));

  const changesDisks = changed.has("disk_attachments") || changed.has("boot_disk_id");
  const newDisks = changesDisks ? without(diskOrder(values), attached) : [];
  const oldDisks = without(diskOrder(prior), diskOrder(values)).filter((disk) => attached.includes(disk));
  await freeDisks(rack, newDisks);

  const newGroups = memberships ? without(groups, memberships) : [];
  const oldGroups = without(normalIds(prior.anti_affinity_groups), groups);
  const ips = found && ipChanges(found, prior.external_ips, values.external_ips);

  return {
    needsStop:
      SETTINGS_NEEDING_STOP.some((name) => edited.includes(name)) ||
      newDisks.length + oldDisks.length + newGroups.length > 0 ||
      changeInterfaces !== undefined,

    async run() {
      // Detaching comes first, so that a new disk takes the slot of the one that it stands in for.
      for (const disk of oldDisks) await detachDisk(rack, id, disk);
      for (const disk of newDisks) await attachDisk(rack, id, disk);
      if (edited.length > 0) await changeSettings(rack, id, settings);
      // An external IP needs a primary interface of its IP version.
      if (ips) await detachIps(rack, id, ips);
      await changeInterfaces?.();
      if (ips) await attachIps(rack, id, ips);
      for (const group of oldGroups) await leaveGroup(rack, id, group);
      for (const group of newGroups) await joinGroup(rack, id, group);
    },
  };
}
