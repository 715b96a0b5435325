import { isObject } from "../../core/json.ts";

export const OLDEST_VERSION: string = "v4.0";

/** Each namespace is served at v4.0 and at this version: the two whose shapes are known. */
export const LATEST_VERSIONS: ReadonlyMap<string, string> = new Map([
  ["vmm", "v4.2"],
  ["clustermgmt", "v4.2"],
  ["volumes", "v4.2"],
  ["networking", "v4.3"],
  ["prism", "v4.3"],
]);

/** By `$objectType`, the fields that v4.0 neither shows nor takes. */
const NEWER_FIELDS: ReadonlyMap<unknown, readonly string[]> = new Map([
  ["vmm.v4.ahv.config.Vm", ["customAttributes", "project", "vmGuestCustomizationStatus"]],
  ["vmm.v4.ahv.config.Disk", ["customAttributes"]],
  ["vmm.v4.ahv.config.Nic", ["nicBackingInfo", "nicNetworkInfo"]],
  ["vmm.v4.ahv.config.ImageReference", ["storageCluster"]],
  ["vmm.v4.ahv.config.VtpmConfig", ["vtpmDevice"]],
  ["vmm.v4.content.Image", ["ownerName"]],
  [
    "networking.v4.config.Subnet",
    ["clusterNameList", "clusterReferenceList", "externalDhcpServers", "layer2StretchReference"],
  ],
  ["networking.v4.config.Vpc", ["kubernetesClusters"]],
  ["networking.v4.config.VmNicAssociation", ["privateIp"]],
  ["networking.v4.config.LoadBalancerSessionAssociation", ["privateIp", "vpcReference"]],
  ["clustermgmt.v4.config.ClusterConfigReference", ["clusterType"]],
  ["clustermgmt.v4.config.Host", ["nodeSerial"]],
  ["clustermgmt.v4.config.StorageContainer", ["externalStorageExtId", "isShared"]],
  ["volumes.v4.config.VolumeGroup", ["attachments", "hydrationStatus"]],
]);

/** A copy as v4.0 has it. `onDrop` hears of each field that is left out. */
export function withoutNewerFields(value: unknown, onDrop?: (field: string) => void): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutNewerFields(item, onDrop));
  if (!isObject(value)) return value;
  const newer = NEWER_FIELDS.get(value.$objectType) ?? [];
  for (const field of newer) if (value[field] !== undefined) onDrop?.(field);
  const kept = Object.entries(value).filter(([field]) => !newer.includes(field));
  return Object.fromEntries(kept.map(([field, child]) => [field, withoutNewerFields(child, onDrop)]));
}
