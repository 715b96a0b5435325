import { ArgumentError, type Planning, type Schema, UNKNOWN } from "../../../sdk/index.ts";
import {
  at,
  type Block,
  blockAt,
  blocksOf,
  complete,
  isKnown,
  rivalVariants,
  satisfies,
  textAt,
  written,
} from "./blocks.ts";
import { isSameCustomization } from "./customization.ts";
import {
  addressOf,
  asked,
  cdRoms,
  DEVICE_KINDS,
  type DeviceKind,
  describeDisk,
  disks,
  isAsWanted,
  isCustomizationDrive,
  match,
  nics,
  specOf,
  VOLUME_GROUP,
} from "./devices.ts";
import { changesSubnet, checkSpellings, networkOf, withUnknownAddresses } from "./nics.ts";
import { coldChanges } from "./power.ts";
import { vmFields } from "./schema.ts";
import { dataSource } from "./storage-schema.ts";

type Plan = Omit<Planning<Schema>, "planned"> & { readonly planned: Block };

const SOURCE = "backing_info.vm_disk.data_source";
const SIZE = "backing_info.vm_disk.disk_size_bytes";
const RECORDED = "Recorded without changing the VM";

export function validate(config: Block): void {
  for (const [name, { spec }] of Object.entries(vmFields)) {
    const rivals = rivalVariants(spec, written(spec, config[name]));
    if (rivals) throw new ArgumentError(name, `${rivals.join(" and ")} exclude each other.`);
  }
  blocksOf(written(specOf("nics"), config.nics)).forEach(checkSpellings);

  // Disks and CD-ROMs share their buses.
  const holders = new Map<string, string>();
  for (const kind of DEVICE_KINDS) {
    for (const [index, block] of blocksOf(asked(config, kind.name)).entries()) {
      const identity = kind.identity(block);
      if (!identity) continue;
      const [holder, label] = [holders.get(identity), `${kind.name}[${index}]`];
      if (holder) throw new ArgumentError([kind.name, index], `${holder} and ${label} are both at ${identity}.`);
      holders.set(identity, label);
    }
  }

  const [host, pinned] = [textAt(config, "host.ext_id"), at(config, "host_affinity.host_ext_ids")];
  if (host && Array.isArray(pinned) && isKnown(pinned) && !pinned.includes(host)) {
    throw new ArgumentError("host", `Host ${host} is not among the hosts of host_affinity.`);
  }
}

export function plan(planning: Plan): void {
  const { config, prior, planned } = planning;
  if (prior && prior.ext_id === null) throw new Error("The VM has not been read yet. Plan without -refresh=false.");

  for (const [name, { spec }] of Object.entries(vmFields)) {
    const isSingleBlock = spec.block && spec.maxItems === 1 && name !== "guest_customization";
    if (isSingleBlock || name === "num_numa_nodes") planned[name] = complete(spec, asked(config, name), prior?.[name]);
  }
  planCustomization(planning);
  if (prior) planNewImages(planning, prior);
  // The engine plans the successor separately.
  if (planning.isReplaced()) {
    const lost = blocksOf(prior?.disks).filter((disk) => !blockAt(disk, VOLUME_GROUP));
    const detail = `Replacing the VM deletes ${lost.map(describeDisk).join(", ")}, with all data.`;
    if (lost.length > 0) planning.warn("Disks will be deleted", detail, "disks");
    return;
  }

  refuseImpossible(planning);
  for (const kind of DEVICE_KINDS) planDevices(planning, kind);
  if (prior) planPower(planning, prior);
}

function planCustomization({ config, prior, planned, memory, changes, replace, warn }: Plan): void {
  const name = "guest_customization";
  const [wanted, before] = [asked(config, name), prior?.[name]];
  if (wanted === undefined || (prior && isSameCustomization(wanted, before))) {
    planned[name] = before ?? [];
    return;
  }
  planned[name] = complete(specOf(name), wanted, undefined);
  if (!changes(name)) return;
  if (memory.created || written(specOf(name), before)) replace(name);
  else warn(RECORDED, `Prism cannot return ${name}, so this is taken to be what the VM was made with.`, name);
}

/** A disk gets its contents when it is made. */
function planNewImages({ config, planned, memory, replace, warn }: Plan, prior: Block): void {
  const wanted = blocksOf(asked(config, "disks"));
  for (const [index, disk] of match(disks, wanted, blocksOf(prior.disks)).entries()) {
    const [source, was] = [at(wanted[index], SOURCE), written(dataSource.spec, at(disk, SOURCE))];
    if (!disk || !source) continue;
    if (!was && !memory.created) {
      const detail = `Prism does not say what ${describeDisk(disk)} was copied from, so data_source is taken to be true.`;
      warn(RECORDED, detail, ["disks", index]);
      continue;
    }
    const isImage = (each: unknown): boolean => Boolean(at(each, "reference.image_reference"));
    if (!was || isImage(source) !== isImage(was) || !satisfies(dataSource.spec, source, was, true)) {
      planned.disks = complete(specOf("disks"), wanted, undefined);
      replace("disks");
    }
  }
}

function refuseImpossible({ config, prior }: Plan): void {
  const [cluster, was] = [textAt(config, "cluster.ext_id"), textAt(prior, "cluster.ext_id")];
  if (cluster && was && cluster !== was) {
    const advice = "Migrate it in Prism first, or taint it to have it made anew, without its data.";
    throw new ArgumentError("cluster", `The VM is on cluster ${was}, and an edit cannot move it. ${advice}`);
  }
  if (!satisfies(specOf("source"), asked(config, "source"), prior?.source)) {
    throw new ArgumentError("source", "Prism sets source when it clones or restores a VM. Leave it out.");
  }
}

function planDevices({ config, prior, planned, memory, warn }: Plan, kind: DeviceKind): void {
  const spec = specOf(kind.name);
  const value = asked(config, kind.name);
  const existing = blocksOf(prior?.[kind.name]);
  if (value === undefined && spec.computed) return;
  if (value === UNKNOWN) {
    const detail = "The disks blocks are not known yet. Any disk that they turn out to lack is deleted, with all data.";
    if (kind === disks && existing.length > 0) warn("Disks may be deleted", detail, "disks");
    return;
  }

  const wanted = blocksOf(value);
  const partners = match(kind, wanted, existing);
  const unmatched = existing.filter((device) => !partners.includes(device));
  const removed = unmatched.filter((device) => !isCustomizationDrive(device));
  const isSettled = wanted.every((block, index) => partners[index] && isAsWanted(kind, block, partners[index]));
  // A VM that came from elsewhere lists its devices in Prism's order, which is no reason for an update.
  if (prior && isSettled && removed.length === 0 && !memory.created) {
    planned[kind.name] = prior[kind.name];
    return;
  }

  const blocks = wanted.flatMap((block, index) => {
    const partner = partners[index];
    if (kind === disks && partner) refuseShrinking(block, partner, index);
    if (kind === cdRoms && partner) refuseCdRomEdit(block, partner, index);
    const completed = blocksOf(complete(spec, [block], partner && [whatStays(kind, block, partner)]));
    return kind === nics && partner && !isAsWanted(kind, block, partner)
      ? completed.map(withUnknownAddresses)
      : completed;
  });
  planned[kind.name] = [...blocks, ...unmatched.filter(isCustomizationDrive)];
  if (kind !== disks) return;
  for (const disk of removed) {
    if (!addressOf(disk)) {
      throw new ArgumentError("disks", `Prism gives no address for disk ${disk.ext_id}. Name it by ext_id to keep it.`);
    }
    const [summary, fate] = blockAt(disk, VOLUME_GROUP)
      ? ["A volume group will be detached", "detached"]
      : ["A disk will be deleted", "deleted, with all data"];
    warn(summary, `No disks block stands for ${describeDisk(disk)}, so it is ${fate}.`, "disks");
  }
}

function refuseShrinking(wanted: Block, disk: Block, index: number): void {
  const size = at(wanted, SIZE);
  if (typeof size === "number" && size < Number(at(disk, SIZE))) {
    throw new ArgumentError(["disks", index], `Disk ${describeDisk(disk)} cannot shrink to ${size} bytes.`);
  }
}

function refuseCdRomEdit(wanted: Block, drive: Block, index: number): void {
  if (isKnown(wanted) && !at(wanted, "backing_info.data_source") && !isAsWanted(cdRoms, wanted, drive)) {
    throw new ArgumentError(["cd_roms", index], "Only a CD-ROM's medium can be changed, by backing_info.data_source.");
  }
}

/** The device without the parts that Prism chooses anew because of the edit. */
function whatStays(kind: DeviceKind, wanted: Block, device: Block): Block {
  if (isAsWanted(kind, wanted, device)) return device;
  if (kind === cdRoms) return { ...device, backing_info: undefined, iso_type: undefined };
  if (kind !== nics) return device;

  const nic = structuredClone(device);
  for (const network of [networkOf(nic), blockAt(nic, "network_info")]) {
    if (!network) continue;
    if (changesSubnet(wanted, device)) network.ipv4_config = undefined;
    if (networkOf(wanted)?.vlan_mode === "ACCESS") network.trunked_vlans = [];
  }
  return nic;
}

function planPower({ config, planned, memory, changes, warn }: Plan, prior: Block): void {
  if (typeof memory.whyOff === "string" && planned.power_state === "ON" && !changes("host_affinity")) {
    planned.power_state = prior.power_state;
    warn("The VM is off and cannot start", `${memory.whyOff} Apply again once it has a host.`, "power_state");
  }

  const causes = coldChanges(config, prior, planned, changes);
  const restarts = causes.length > 0 && prior.power_state !== "OFF" && planned.power_state !== "OFF";
  if (restarts) {
    const detail = `It is shut down to change ${causes.join(", ")}, and then powered on again.`;
    warn("The VM will be restarted", detail, causes[0]);
  }

  if (changes("power_state") && Array.isArray(planned.nics)) planned.nics = planned.nics.map(withUnknownAddresses);

  const mayMove = restarts || changes("power_state") || changes("host_affinity");
  if (planned.power_state === "OFF") planned.host = mayMove ? UNKNOWN : prior.host;
  else if (mayMove && !asked(config, "host")) planned.host = UNKNOWN;
}
