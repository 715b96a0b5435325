import type { Creation } from "../../../../sdk/index.ts";
import { createNamed, hasFields, type Rack } from "../../client/index.ts";
import { instances } from "../api.ts";
import { attachedDisks, diskOrder, freeDisks } from "./disks.ts";
import { externalIpsBody, externalIpsOf, ipChanges } from "./external-ips.ts";
import { groupsOf } from "./groups.ts";
import { isSameSet, normalIds } from "./ids.ts";
import { asWanted, fulfilAll, interfaceBody, listInterfaces } from "./interfaces.ts";
import { start, whenReady } from "./power.ts";
import { sshKeysOf } from "./read.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

export async function create(rack: Rack, { values, memory, save }: Creation<InstanceSchema>): Promise<void> {
  // A replacement is handed the memory of the instance that it replaces.
  for (const note of Object.keys(memory)) delete memory[note];

  const [found, interfaces] = await Promise.all([
    freeDisks(rack, diskOrder(values)),
    Promise.all((values.network_interfaces ?? []).map((wanted) => interfaceBody(rack, wanted))),
  ]);
  // The request names disks, and the instance's project may have others under the same names.
  const foreign = found.find(({ project_id }) => project_id && project_id !== values.project_id.toLowerCase());
  if (foreign) throw new Error(`The disk "${foreign.name}" (${foreign.id}) is in another project than the instance.`);
  const [boot_disk, ...disks] = found.map(({ name }) => ({ type: "attach", name }));

  const starts = values.power_state ? values.power_state === "running" : values.start_on_create;
  const { id } = await createNamed(rack, instances, {
    parent: { project: values.project_id },
    body: {
      ...plainFields(values),
      boot_disk,
      disks,
      // Left out, these two would mean a default interface and all of the user's keys.
      network_interfaces: interfaces.length > 0 ? { type: "create", params: interfaces } : { type: "none" },
      ssh_public_keys: normalIds(values.ssh_public_keys),
      external_ips: externalIpsBody(values.external_ips),
      anti_affinity_groups: normalIds(values.anti_affinity_groups),
      user_data: values.user_data ?? "",
      start: starts,
    },
    isAsSent: (candidate, looking) => isAsSent(looking, candidate.id, values),
  });
  save({ id });
  // The rack answers with a stopped instance if it has no room to run it. Asking again brings out the reason.
  await (starts ? start(rack, id) : whenReady(rack, id));
}

function plainFields(values: InstanceValues): { name: string } {
  const { name, description, hostname, ncpus, memory, cpu_platform, auto_restart_policy, enable_jumbo_frames } = values;
  const fields = { name, description, hostname, ncpus, memory, cpu_platform, auto_restart_policy, enable_jumbo_frames };
  return fields;
}

/** Compares everything that the rack can show, which is all but the user data. */
async function isAsSent(rack: Rack, id: string, values: InstanceValues): Promise<boolean> {
  const instance = await whenReady(rack, id);
  const [disks, interfaces, ips, groups, keys] = await Promise.all([
    attachedDisks(rack, instance, diskOrder(values)),
    listInterfaces(rack, id, values.network_interfaces),
    externalIpsOf(rack, id, values.external_ips),
    groupsOf(rack, id, values.anti_affinity_groups),
    sshKeysOf(rack, id),
  ]);
  const { attach } = ipChanges(ips, null, values.external_ips);
  return (
    hasFields(instance, { ...plainFields(values), boot_disk_id: diskOrder(values)[0] ?? null }) &&
    isSameSet(disks, diskOrder(values)) &&
    fulfilAll(interfaces.map(asWanted), values.network_interfaces ?? []) &&
    attach.ephemeral.length + attach.floating.length === 0 &&
    ips.filter(({ kind }) => kind !== "snat").length === externalIpsBody(values.external_ips).length &&
    isSameSet(groups, normalIds(values.anti_affinity_groups)) &&
    isSameSet(keys, normalIds(values.ssh_public_keys))
  );
}
