import { isDeepStrictEqual } from "node:util";
import type { Creation, Update } from "../../../sdk/index.ts";
import { checkPin, pinnedHosts, readPin, setPin } from "../affinity/pin.ts";
import { type Prism, PrismError } from "../client/index.ts";
import { overlay } from "../declare.ts";
import { categoriesOf, encodeMetadata } from "../intent.ts";
import { resourcesOf, type Vm, type VmSpec, vms } from "./api.ts";
import { matchInTiers } from "./devices.ts";
import { type Disk, decodeDisk, factsOf, TIERS } from "./disks.ts";
import { awaitAddress, needingPowerOff, setPower } from "./power.ts";
import type { VmSchema, VmValues } from "./schema.ts";
import { editedSpec, guestTools, newSpec } from "./spec.ts";

const GUEST_TOOLS = ["nutanix_guest_tools", "ngt_enabled_capability_list", "ngt_credentials"] as const;
const METADATA = ["categories", "project_reference", "owner_reference"] as const;

export async function create(prism: Prism, { values, memory, save, warn }: Creation<VmSchema>): Promise<void> {
  const hostIds = pinnedHosts(values.host_affinity);
  await checkPin(prism, values.cluster_uuid, hostIds);
  const id = await prism.v3.create(vms, { metadata: encodeMetadata(values), spec: newSpec(values) }, (id) =>
    save({ id }),
  );
  await growImageDisks(prism, id, values.disk_list);
  if (hostIds.length > 0) await setPin(prism, memory, id, hostIds);
  if (values.power_state !== "OFF") {
    await setPower(prism, id, "ON");
    await awaitAddress(prism, id, warn);
  }
  await setGuestTools(prism, id, values);
}

export async function update(prism: Prism, change: Update<VmSchema>): Promise<void> {
  const { prior, values, changed, memory, warn } = change;
  const { id } = prior;
  const hostIds = pinnedHosts(values.host_affinity);
  if (changed.has("host_affinity")) await checkPin(prism, values.cluster_uuid, hostIds);

  const wasOn = resourcesOf(await prism.v3.get(vms, id)).power_state === "ON";
  const endsOn = changed.has("power_state") ? values.power_state === "ON" : wasOn;
  const stops = wasOn && (!endsOn || needingPowerOff(prior, values, (name) => changed.has(name)).length > 0);
  if (stops) {
    // If this run is cut short, the next plan turns the VM on.
    memory.owesPowerOn = endsOn;
    await setShutdown(prism, change);
    await setPower(prism, id, "OFF");
  }
  try {
    await writeChanges(prism, change);
    if (changed.has("host_affinity")) await setPin(prism, memory, id, hostIds);
  } catch (error) {
    if (stops && endsOn) {
      await setPower(prism, id, "ON").catch((cause) => warn("The VM was left off", String(cause), "power_state"));
    }
    throw error;
  }
  if (endsOn && (stops || !wasOn)) await setPower(prism, id, "ON");
  if (endsOn && (stops || !wasOn || changed.has("nic_list"))) await awaitAddress(prism, id, warn);
  if (GUEST_TOOLS.some((name) => changed.has(name))) await setGuestTools(prism, id, change.config);
}

/** Pins need v4, which an older Prism Central lacks and a role may forbid. A VM without one must work all the same. */
export function unlessPinned({ host_affinity }: VmValues): (error: unknown) => undefined {
  return (error) => {
    const isOutOfReach = error instanceof PrismError && (error.status === 403 || error.status === 404);
    if (!isOutOfReach || host_affinity.length > 0) throw error;
  };
}

/** A new way to shut down already holds for the shutdown of the same update. */
async function setShutdown(prism: Prism, update: Update<VmSchema>): Promise<void> {
  const names = ["power_state_mechanism", "enable_script_exec", "should_fail_on_script_failure"] as const;
  const changed = new Set(names.filter((name) => update.changed.has(name)));
  if (changed.size > 0) await writeChanges(prism, { ...update, changed });
}

async function writeChanges(prism: Prism, update: Update<VmSchema>): Promise<void> {
  const { prior, values, changed, memory } = update;
  const pin = changed.has("categories")
    ? (await readPin(prism, memory, prior.id, prior.host_affinity.length > 0).catch(unlessPinned(prior)))?.category
    : undefined;
  let firstSeen: unknown;
  await prism.v3.update(vms, prior.id, (vm, lost) => {
    // Repeating a write that took effect would add its devices twice.
    firstSeen ??= deviceIds(vm);
    if ((changed.has("disk_list") || changed.has("nic_list")) && !isDeepStrictEqual(firstSeen, deviceIds(vm))) {
      if (lost && hasDevicesOf(vm, lost.spec)) return undefined;
      throw new Error("The VM's disks or interfaces changed during the update. Plan again.");
    }
    // After a host's failure the spec may still say ON, and a write must not start the VM unasked.
    const found = overlay(vm.spec ?? {}, { resources: { power_state: resourcesOf(vm).power_state } });
    const spec = editedSpec(found, update);
    if (isDeepStrictEqual(spec, found) && !METADATA.some((name) => changed.has(name))) return undefined;
    const pinned = categoriesOf(vm.metadata).filter(({ name, value }) => name === pin?.key && value === pin?.value);
    const categories = [...values.categories, ...pinned];
    return { spec, metadata: encodeMetadata({ ...values, categories }, changed, vm.metadata) };
  });
  if (changed.has("disk_list")) await growImageDisks(prism, prior.id, values.disk_list);
}

function deviceIds({ spec }: Vm): unknown[] {
  return [...(spec?.resources?.disk_list ?? []), ...(spec?.resources?.nic_list ?? [])].map(({ uuid }) => uuid);
}

/** Whether the VM has just the devices that were sent: the old ones by their ids, and the new ones as described. */
function hasDevicesOf({ spec }: Vm, sent: VmSpec = {}): boolean {
  return (["disk_list", "nic_list"] as const).every((list) => {
    const [found, asked] = [spec?.resources?.[list] ?? [], sent.resources?.[list] ?? []];
    const added: object[] = found.filter(({ uuid }) => !asked.some((device) => device.uuid === uuid));
    const wanted = asked.filter(({ uuid }) => !uuid);
    const isAsWanted = (device: object, index: number): boolean => covers(device, wanted[index]);
    return found.length === asked.length && added.length === wanted.length && added.every(isAsWanted);
  });
}

/** Whether `found` has all that was `sent`. Prism adds the rest. */
function covers(found: unknown, sent: unknown): boolean {
  if (typeof sent !== "object" || sent === null) return sent === undefined || sent === found;
  const parts = new Map(Object.entries(found ?? {}));
  return Object.entries(sent).every(([key, part]) => covers(parts.get(key), part));
}

/** Some versions of Prism give a new disk its image's size, whatever was asked for. */
async function growImageDisks(prism: Prism, id: string, planned: readonly Disk[]): Promise<void> {
  const blocks = planned.map(factsOf);
  if (!blocks.some(({ uuid, source, mib }) => !uuid && source && mib)) return;
  await prism.v3.update(vms, id, (vm) => {
    const disks = resourcesOf(vm).disk_list?.map(decodeDisk).map(factsOf) ?? [];
    const sizes = new Map<string | undefined, object>();
    for (const [position, match] of matchInTiers(blocks, disks, TIERS).entries()) {
      const [block, disk] = [blocks[position], disks[match?.index ?? -1]];
      if (disk?.uuid && disk.type === "DISK" && Number(block?.mib) > Number(disk.mib)) {
        sizes.set(disk.uuid, { disk_size_mib: block?.mib, disk_size_bytes: block?.bytes });
      }
    }
    const disk_list = vm.spec?.resources?.disk_list?.map((disk) => ({ ...disk, ...sizes.get(disk.uuid) }));
    return sizes.size > 0 ? { spec: overlay(vm.spec ?? {}, { resources: { disk_list } }) } : undefined;
  });
}

/** Comes last, since Prism installs the tools through the running guest. */
async function setGuestTools(prism: Prism, id: string, values: VmValues): Promise<void> {
  const resources = guestTools(values);
  if (resources) await prism.v3.update(vms, id, ({ spec = {} }) => ({ spec: overlay(spec, { resources }) }));
}
