import { type Memory, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import { completed, type Rack } from "../../client/index.ts";
import { type Disk, disks, type Instance, instances, partsOf } from "../api.ts";
import { ifKnown, inKnownOrder, isSameSet, normalIds, without } from "./ids.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";
import { changeSettings } from "./settings.ts";

// The rack gives each disk the lowest free slot as it is attached, and never shows a slot. So the order of our
// requests decides what the guest sees, and state is the only record of it.

type DiskValues = Pick<InstanceValues, "boot_disk_id" | "disk_attachments">;

/** All of an instance's disks in the order of attachment: the boot disk, then the rest as written. */
export function diskOrder({ boot_disk_id, disk_attachments }: DiskValues): string[] {
  return normalIds([boot_disk_id, ...(disk_attachments ?? [])]);
}

/** The ids of an instance's disks. Any of the `expected` ones that the list lacks is asked where it is. */
export async function attachedDisks(rack: Rack, instance: Instance, expected: readonly string[]): Promise<string[]> {
  const wanted = normalIds([instance.boot_disk_id, ...expected]);
  const shelved = (await rack.heldBy(disks, instance))?.map(({ id }) => id);
  if (shelved && isSameSet(shelved, wanted)) return shelved;

  const listed = await rack.list(partsOf(instance.id, "disks", "disk"));
  return completed(
    listed.map(({ id }) => id),
    wanted,
    (id) => id,
    async (id) => ((await rack.find(disks, id))?.state?.instance === instance.id ? id : undefined),
  );
}

/** Reads disks that are about to be attached, so that one that is missing or taken is refused before any change. */
export function freeDisks(rack: Rack, ids: readonly string[]): Promise<Disk[]> {
  return Promise.all(
    ids.map(async (id) => {
      const disk = await rack.get(disks, id);
      if (!disk.state?.instance) return disk;
      throw new Error(
        `The disk "${disk.name}" (${id}) is attached to instance ${disk.state.instance}. Detach it first.`,
      );
    }),
  );
}

/** The instance must be stopped. */
export async function attachDisk(rack: Rack, instanceId: string, diskId: string): Promise<void> {
  await move(rack, instanceId, "attach", diskId);
}

/** The instance must be stopped. If it boots from this disk, it is left without a boot disk. */
export async function detachDisk(rack: Rack, instanceId: string, diskId: string): Promise<void> {
  const isBootDisk = (await rack.get(instances, instanceId)).boot_disk_id === diskId;
  if (isBootDisk) await changeSettings(rack, instanceId, { boot_disk_id: null });
  try {
    await move(rack, instanceId, "detach", diskId);
  } catch (error) {
    // The instance is about to start again, and should boot as before. The detachment's error is the one to report.
    if (isBootDisk) await changeSettings(rack.tidying(), instanceId, { boot_disk_id: diskId }).catch(() => undefined);
    throw error;
  }
}

async function move(rack: Rack, instanceId: string, action: "attach" | "detach", disk: string): Promise<void> {
  const path = [...instances.path, instanceId, "disks", action];
  const isMoving = ({ state }: Disk): boolean => state?.state === `${action}ing`;
  if (!isMoving(await rack.call<Disk>({ method: "POST", path, body: { disk }, repeatable: true }))) return;
  await rack.waitFor(`disk ${disk} to ${action}`, async () =>
    isMoving(await rack.get(disks, disk)) ? undefined : true,
  );
}

/** Keeps the known order, and lists the boot disk only if state does. An import lists it first. */
export function reportDisks(state: DiskValues, instance: Instance, attached: string[], imported: boolean): DiskValues {
  const boot_disk_id = instance.boot_disk_id ?? null;
  const known = normalIds(imported ? [boot_disk_id] : state.disk_attachments);
  const listed = attached.filter((id) => id !== boot_disk_id || known.includes(id));
  const isUnset = listed.length === 0 && state.disk_attachments === null;
  return { boot_disk_id, disk_attachments: isUnset ? null : inKnownOrder(listed, known, (id) => id) };
}

/** Notes the boot disk, so that a later plan can tell one that was deleted from one that was unset on purpose. */
export function rememberBootDisk(memory: Memory, { boot_disk_id }: Instance, attached: readonly string[]): void {
  if (boot_disk_id) memory.bootDisk = boot_disk_id;
  else if (attached.some((id) => id === memory.bootDisk)) memory.bootDisk = undefined;
}

export function planDisks(planning: Planning<InstanceSchema>): void {
  const { config, prior, planned } = planning;
  if (config.boot_disk_id === null) planned.boot_disk_id = impliedBootDisk(planning);
  planned.disk_attachments = config.disk_attachments;

  const { boot_disk_id, disk_attachments } = planned;
  const wanted = ifKnown<DiskValues>({ boot_disk_id, disk_attachments });
  // A new boot disk may have been unknown in the saved plan, which then showed the list as written. The engine holds
  // the final plan to that.
  if (!prior?.disk_attachments || !wanted || planning.changes("boot_disk_id")) return;
  const kept = { ...wanted, disk_attachments: prior.disk_attachments };
  if (isSameSet(diskOrder(wanted), diskOrder(kept))) planned.disk_attachments = prior.disk_attachments;
}

/** Without `boot_disk_id`, an existing instance gets another boot disk only in place of one that it loses. */
function impliedBootDisk({ config, prior, memory }: Planning<InstanceSchema>): string | null | typeof UNKNOWN {
  const listed = config.disk_attachments ?? [];
  if (!prior) return listed === UNKNOWN ? UNKNOWN : (listed[0] ?? null);

  const current = prior.boot_disk_id;
  if (!current && !memory.bootDisk && !memory.nextBootDisk) return null;
  if (listed === UNKNOWN) return UNKNOWN;
  const ids = normalIds(listed.filter((id) => id !== UNKNOWN));
  if (current && ids.includes(current.toLowerCase())) return current;
  if (listed.includes(UNKNOWN)) return UNKNOWN;

  const [added] = without(ids, diskOrder(prior));
  const unfinished = ids.find((id) => id === memory.nextBootDisk);
  return unfinished ?? added ?? (current ? ids[0] : undefined) ?? null;
}
