import { ArgumentError } from "../../../sdk/index.ts";
import { checkPin } from "../affinity/pin.ts";
import type { Prism } from "../client/index.ts";
import { at, type Block, blocksOf, isKnown, textAt } from "./blocks.ts";
import { asked } from "./devices.ts";
import { isPhysical, networkOf } from "./nics.ts";
import type { Reference } from "./references.ts";

export function knownPins(values: Block | null): string[] {
  const hosts = at(values, "host_affinity.host_ext_ids");
  return Array.isArray(hosts) && isKnown(hosts) ? hosts : [];
}

export function referencesOf(config: Block): Reference[] {
  const image = "data_source.reference.image_reference.image_ext_id";
  const each = (argument: string, noun: Reference["noun"], idIn: (block: Block) => unknown): Reference[] =>
    blocksOf(asked(config, argument)).map((block) => ({ noun, argument, id: idIn(block) }));
  return [
    ...each("cluster", "cluster", (cluster) => cluster.ext_id),
    ...each("disks", "image", (disk) => at(disk, `backing_info.vm_disk.${image}`)),
    ...each("cd_roms", "image", (drive) => at(drive, `backing_info.${image}`)),
    ...each("nics", "subnet", (nic) => at(networkOf(nic), "subnet.ext_id")),
  ];
}

/** Refuses what this Prism Central cannot do, as far as the values are known. */
export async function checkWithPrism(prism: Prism, config: Block, prior: Block | null): Promise<void> {
  if (!prior && !at(config, "cluster.ext_id")) throw new ArgumentError("cluster", "A new VM needs a cluster.");

  const physical = blocksOf(asked(config, "nics")).findIndex(isPhysical);
  const hasProject = asked(config, "project") !== undefined;
  if ((physical >= 0 || hasProject) && (await prism.v4.version("vmm")) === "v4.0") {
    const needs = "needs API v4.2 (Prism Central 7.5), which this server lacks.";
    if (hasProject) throw new ArgumentError("project", `project ${needs}`);
    throw new ArgumentError(["nics", physical], `An SR-IOV or offloading NIC ${needs}`);
  }

  const cluster = textAt(config, "cluster.ext_id") ?? textAt(prior, "cluster.ext_id");
  const [hosts, before] = [knownPins(config), knownPins(prior)];
  if (cluster && hosts.some((host) => !before.includes(host))) await checkPin(prism, cluster, hosts);
}
