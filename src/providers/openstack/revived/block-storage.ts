import { string } from "../../../sdk/index.ts";
import { snapshotData } from "../blockstorage/data/snapshot.ts";
import { volumeData } from "../blockstorage/data/volume.ts";
import { hostAttachDefinition } from "../blockstorage/host-attach.ts";
import { quotaSetDefinition } from "../blockstorage/quota-set.ts";
import { volume } from "../blockstorage/volume/resource.ts";
import { type OpenStackDataSource, type OpenStackResource, openstackResource } from "../declare.ts";
import { retired } from "./retired.ts";

// Cinder's versions are views of the same objects, so these are their successors under other names.

function retiredVolume(type: string): OpenStackResource {
  const { definition } = volume;
  return { ...volume, definition: { ...definition, ...retired(type, definition.type), movedFrom: undefined } };
}

export const volumeV1: OpenStackResource = retiredVolume("openstack_blockstorage_volume_v1");
export const volumeV2: OpenStackResource = retiredVolume("openstack_blockstorage_volume_v2");

function retiredData(type: string, successor: OpenStackDataSource): OpenStackDataSource {
  const { definition } = successor;
  const deprecated = `Its successor is ${definition.type}, which takes the same arguments.`;
  return { ...successor, definition: { ...definition, type, deprecated } };
}

export const volumeDataV2: OpenStackDataSource = retiredData("openstack_blockstorage_volume_v2", volumeData);
export const snapshotDataV2: OpenStackDataSource = retiredData("openstack_blockstorage_snapshot_v2", snapshotData);

const attachSchema = {
  ...hostAttachDefinition.schema,
  instance_id: string("Refused, as by the incumbent. Use `openstack_compute_volume_attach_v2` for a server.")
    .optional()
    .check((id) => (id ? "is no longer used. For a server, use openstack_compute_volume_attach_v2" : undefined)),
};

export const hostAttachV2: OpenStackResource = openstackResource({
  ...hostAttachDefinition,
  ...retired("openstack_blockstorage_volume_attach_v2", hostAttachDefinition.type),
  schema: attachSchema,
});

// The incumbent's older releases take the whole id for the project's.
const quotaSet = quotaSetDefinition((project) => project);

export const quotaSetV2: OpenStackResource = openstackResource({
  ...quotaSet,
  ...retired("openstack_blockstorage_quotaset_v2", quotaSet.type),
});
