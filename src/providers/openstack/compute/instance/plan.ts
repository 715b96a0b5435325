import { ArgumentError, type Draft, type Planning, UNKNOWN, type Values } from "../../../../sdk/index.ts";
import { planBlockDevices, warnOfDoomedVolumes } from "./block-devices.ts";
import { isPlaceholder } from "./flavor-and-image.ts";
import { notesIn } from "./notes.ts";
import { planInterfaces, refuseAddressesOfPorts } from "./plan-interfaces.ts";
import { isSteerable } from "./power.ts";
import type { InstanceSchema } from "./schema.ts";
import { planSecurityGroups } from "./security-groups.ts";
import { planUserData } from "./user-data.ts";

export function validateInstance({ network, block_device }: Draft<Values<InstanceSchema>>): void {
  for (const [index, block] of network === UNKNOWN ? [] : network.entries()) {
    if (block === UNKNOWN) continue;
    if (!block.uuid && !block.name && !block.port) {
      throw new ArgumentError(["network", index], "A network block needs uuid, name or port.");
    }
    for (const [name, isV6] of [
      ["fixed_ip_v4", false],
      ["fixed_ip_v6", true],
    ] as const) {
      const address = block[name];
      if (typeof address === "string" && address !== "" && address.includes(":") !== isV6) {
        throw new ArgumentError(
          ["network", index, name],
          `${name} must be an IPv${isV6 ? 6 : 4} address; it is "${address}".`,
        );
      }
    }
  }
  for (const [index, device] of block_device === UNKNOWN ? [] : block_device.entries()) {
    if (device === UNKNOWN || device.source_type === UNKNOWN || device.source_type === "blank" || device.uuid) continue;
    throw new ArgumentError(
      ["block_device", index, "uuid"],
      `A block_device from a ${device.source_type} needs its uuid.`,
    );
  }
}

export function planInstance(planning: Planning<InstanceSchema>): void {
  refuseAddressesOfPorts(planning);
  planUserData(planning);
  planNetworkMode(planning);
  planPlacement(planning);
  planBlockDevices(planning);
  planInterfaces(planning);
  planSecurityGroups(planning);
  planFlavor(planning);
  warnOfDoomedVolumes(planning);
  if (planning.isReplaced()) return;
  planImage(planning);
  planPowerState(planning);
}

/** The mode acts only at boot, so it can give way to `network` blocks in place. */
function planNetworkMode({ planned, changes, replace }: Planning<InstanceSchema>): void {
  if (planned.network_mode && changes("network_mode")) replace("network_mode");
}

/** Only the user's edit replaces a server. That the cloud has moved it does not. */
function planPlacement({ config, prior, planned, memory, changes, replace, warn }: Planning<InstanceSchema>): void {
  for (const name of ["availability_zone", "hypervisor_hostname"] as const) {
    if (!prior || !changes(name)) continue;
    const wanted = config[name];
    const asked = notesIn(memory).placement?.[name];
    if (typeof wanted === "string" && mayAlreadyBe(wanted, prior[name], asked)) {
      planned[name] = prior[name];
    } else if (wanted === asked) {
      planned[name] = prior[name];
      warn("The server has been moved", `Its ${name} is now ${prior[name]}. To put it back, plan with -replace.`, name);
    } else {
      replace(name);
    }
  }
}

/** Nova reports `ZONE:HOST` as the zone alone, and an empty value where it will not say. */
function mayAlreadyBe(wanted: string, reported: string | null, asked: string | null | undefined): boolean {
  const namesAnotherHost = wanted.includes(":") && asked?.includes(":") && wanted !== asked;
  const [zone] = wanted.split(":");
  return !namesAnotherHost && (!reported || !zone || zone === reported.split(":")[0]);
}

function planFlavor({ config, prior, planned, changes, warn }: Planning<InstanceSchema>): void {
  if (!prior) return;
  if (config.flavor_id) {
    // The id goes before the name.
    if (!changes("flavor_id")) planned.flavor_name = prior.flavor_name;
  } else if (changes("flavor_name") && !prior.flavor_name) {
    warn("The server is not resized", "Its flavor has been deleted, so flavor_name is only recorded.", "flavor_name");
  }
}

function planImage({ config, prior, planned, memory, changes, warn }: Planning<InstanceSchema>): void {
  if (!prior || !(changes("image_id") || changes("image_name"))) return;
  const keep = (): void => {
    Object.assign(planned, { image_id: prior.image_id, image_name: prior.image_name });
  };
  const name = config.image_id ? "image_id" : "image_name";
  const wasNeverKnown = !prior[name] || isPlaceholder(prior[name]);

  if (notesIn(memory).bootsFromVolume) {
    if (wasNeverKnown) keep();
    else warn("The server is not rebuilt", `It boots from a volume, so ${name} is only recorded.`, name);
  } else if (!changes(name)) {
    keep();
  } else if (wasNeverKnown) {
    warn("The server is not rebuilt", `Its image has been deleted, so ${name} is only recorded.`, name);
  } else {
    const unless = name === "image_name" ? ", unless the new name is that of the same image" : "";
    warn(
      "The server will be rebuilt, and its root disk erased",
      `Changing ${name} of server ${JSON.stringify(prior.name)} reinstalls it${unless}. Its addresses and attached volumes stay.`,
      name,
    );
  }
}

function planPowerState({ prior, planned, memory, changes, warn }: Planning<InstanceSchema>): void {
  if (!prior || !changes("power_state") || isSteerable(prior.power_state)) return;
  if (prior.power_state === "verify_resize" && notesIn(memory).resizing) return;
  planned.power_state = prior.power_state;
  warn(
    `The server is in status ${prior.power_state.toUpperCase()}`,
    `The power state of server ${JSON.stringify(prior.name)} is left as it is until that ends.`,
    "power_state",
  );
}
