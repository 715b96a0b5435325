import { ArgumentError, bool, fromWire, int, string } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { announce } from "../foresight/inquiry.ts";
import { exactName, findImage, type Image, images, MARKER_PROPERTY, patchImage } from "../images/api.ts";
import { servers } from "./api.ts";
import { likelyBootVolumes } from "./instance/block-devices.ts";
import { isServerBusy, serverFailure } from "./server-state.ts";

const schema = {
  instance_id: string("The server, which must not boot from a volume. The image outlives it.")
    .required()
    .replaces()
    .check(isNotEmpty)
    .local(),
  name: string("The image's name, which need not be unique.").required().check(isNotEmpty),
  wait_for_shutoff: bool(
    "Waits first until the server is shut off, which is how its guest can say that it is prepared. " +
      "A later change is only recorded.",
  )
    .default(false)
    .unreadable()
    .local(),
  min_disk_gb: int("The smallest root disk, in GiB, that can boot the image.").computed().wire("min_disk"),
};

export const instanceSnapshot: OpenStackResource = openstackResource({
  type: "openstack_compute_instance_snapshot_v2",
  description: "An image of a server's root disk, without its volumes. Its id is the image's.",
  legacy: false,
  schema,
  timeouts: { create: "60m" },

  review: announce(images, ["name"]),

  async create(cloud, { values: { instance_id, name, wait_for_shutoff }, save }) {
    await refuseVolumeBacked(cloud, instance_id);
    if (wait_for_shutoff) await awaitShutoff(cloud, instance_id);
    const { id } = await cloud.whileBusy(() => createImage(cloud, instance_id, name), isServerBusy);
    save({ id });
    refuseVolumeSnapshots(await awaitActive(cloud, id, instance_id));
  },

  async read(cloud, { state, imported }) {
    const image = await findImage(cloud, state.id);
    if (!image) return null;
    // The image's owner can edit the property that names the server, and that must not replace the image.
    return { ...fromWire(schema, image), instance_id: imported ? serverOf(image) : undefined };
  },

  async update(cloud, { prior, values: { name } }) {
    if (name !== prior.name) await patchImage(cloud, prior.id, [{ op: "replace", path: "/name", value: name }]);
  },

  delete: (cloud, { state }) => cloud.remove(images, state.id),
});

/** Nova chooses the image's id, but passes metadata on as the image's properties, so one of those is the marker. */
function createImage(cloud: Cloud, serverId: string, name: string): Promise<Image> {
  return cloud.create(
    images,
    { name },
    {
      proof: { by: "marker", field: MARKER_PROPERTY, filter: () => ({ name: exactName(name.trim()) }) },
      async send({ [MARKER_PROPERTY]: marker }) {
        const { image_id } = await cloud.call<{ image_id: string }>("compute", {
          method: "POST",
          path: [...servers.path, serverId, "action"],
          body: { createImage: { name, metadata: marker ? { [MARKER_PROPERTY]: marker } : undefined } },
          needs: [{ microversion: "2.45", feature: "a snapshot of a server" }],
        });
        return { id: image_id };
      },
      // Glance takes no PUT, and Nova deletes the image of a snapshot that fails.
      whenChangeable: (tidying, id) =>
        patchImage(tidying, id, [{ op: "remove", path: `/${MARKER_PROPERTY}` }]).catch(unlessGone),
    },
  );
}

/** Nova would snapshot every volume of such a server, and deleting the image would leave those snapshots behind. */
async function refuseVolumeBacked(cloud: Cloud, serverId: string): Promise<void> {
  const { image } = await cloud.get(servers, serverId);
  // A server can report an image although its root disk is a volume.
  if (image && (await likelyBootVolumes(cloud, serverId)).length === 0) return;
  throw new ArgumentError(
    "instance_id",
    `Server ${serverId} boots from a volume, so Nova would make volume snapshots, which this resource does not ` +
      "manage. Prepare a server that boots from an image instead.",
  );
}

function refuseVolumeSnapshots({ id, block_device_mapping }: Image): void {
  if (!block_device_mapping) return;
  throw new Error(
    `Image ${id} is of a server that boots from a volume. This resource does not manage the volume snapshots that ` +
      "its block_device_mapping property names, and deleting the image leaves them behind.",
  );
}

function serverOf(image: Image): string {
  refuseVolumeSnapshots(image);
  if (image.image_type === "snapshot" && typeof image.instance_uuid === "string") return image.instance_uuid;
  throw new Error(`Image ${image.id} is not a snapshot of a server. Import it as an openstack_images_image_v2.`);
}

function awaitShutoff(cloud: Cloud, serverId: string): Promise<true> {
  return cloud.waitFor(`server ${serverId} to shut itself off`, async () => {
    const server = await cloud.get(servers, serverId);
    if (server.status === "ERROR") throw await serverFailure(cloud, server, "shut itself off");
    return server.status === "SHUTOFF" || undefined;
  });
}

function awaitActive(cloud: Cloud, id: string, serverId: string): Promise<Image> {
  return cloud.waitFor(`image ${id} to be active`, async () => {
    const image = await findImage(cloud, id);
    if (image && image.status !== "killed") return image.status === "active" ? image : undefined;
    // Nova deletes the image of a snapshot that fails.
    const server = await cloud.find(servers, serverId);
    if (!server) throw new Error(`Server ${serverId} was deleted before image ${id} was complete.`);
    throw await serverFailure(cloud, server, `complete image ${id}`);
  });
}
