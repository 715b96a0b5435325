// What both generations do with images. No URL is ever fetched: every download succeeds, with one size.
import { invalid, unsupported } from "../api/errors.ts";
import { GIB } from "../api/shapes.ts";
import type { Prism } from "../prism.ts";
import type { Image, ImageSource } from "./tables.ts";

/** `undefined` for an image that awaits an upload. */
export function sizeFrom(prism: Prism, source: ImageSource | undefined): number | undefined {
  if (!source) return undefined;
  if (source.type === "object") throw unsupported("images from Objects Lite");
  if (source.type === "disk") return sizeOfVmDisk(prism, source.id);
  if (!/^(https?|nfs):\/\/./i.test(source.url)) throw invalid("An image's URL must start with http, https or nfs.");
  return GIB;
}

export function sizeOfVmDisk({ vms }: Prism, id: string): number {
  for (const { extId, backingInfo } of vms.all().flatMap(({ disks }) => disks ?? [])) {
    if (extId === id && "diskSizeBytes" in backingInfo && backingInfo.diskSizeBytes) return backingInfo.diskSizeBytes;
  }
  throw invalid(`The request refers to the VM disk ${id}, which does not exist.`);
}

export function placeOn({ clusters }: Prism, ids: readonly string[] = []): string[] | undefined {
  return ids.length > 0 ? [...new Set(ids.map((id) => clusters.referenced(id).id))] : undefined;
}

export function clustersOf({ clusters }: Prism, image: Image): readonly string[] {
  return image.clusterIds ?? clusters.all().map(({ id }) => id);
}
