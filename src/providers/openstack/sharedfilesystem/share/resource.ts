import { fromWire, toWire } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackResource, openstackResource } from "../../declare.ts";
import { isRefusal } from "../../errors.ts";
import { managedEntries } from "../../managed.ts";
import { updateMetadata } from "../../metadata.ts";
import { presentNames, service, shares, snapshots } from "../api.ts";
import { exportLocationsOf } from "./export-locations.ts";
import { keepMovedShare, readPlacement } from "./placement.ts";
import { schema } from "./schema.ts";
import { awaitShare, awaitShareOrNone, shareFailure } from "./status.ts";

export const share: OpenStackResource = openstackResource({
  type: "openstack_sharedfilesystem_share_v2",
  description: "A file system that many clients can mount.",
  schema,
  derived: { all_metadata: ["metadata"] },
  plan: keepMovedShare,

  async create(cloud, { values, save }) {
    const { id } = await cloud.create(shares, toWire(schema, values), {
      // The usual update would leave the marker on, as Manila ignores `description` there.
      whenChangeable: (later, made) => later.update(shares, made, { display_description: values.description }),
    });
    save({ id });
    const made = await awaitShare(cloud, id, "created", "creating");
    if (made.status?.includes("error")) throw await shareFailure(cloud, made, "created");
  },

  async read(cloud, { state, imported, memory, warn }) {
    const found = await cloud.find(shares, state.id);
    if (!found) return null;
    if (found.is_soft_deleted) {
      warn(
        "The share is in the recycle bin",
        `Manila will delete ${found.id} at ${found.scheduled_to_be_deleted_at}, unless it is restored.`,
      );
    }
    const locations = await exportLocationsOf(cloud, state.id);
    return {
      ...fromWire(schema, found),
      ...readPlacement(found, state, memory),
      // If Manila comes to say otherwise of how the share was made, that must not replace it.
      ...(state.snapshot_id && { snapshot_id: state.snapshot_id }),
      metadata: managedEntries(found.metadata, state.metadata, imported),
      // Mounts are configured from these, so an empty list does not erase them.
      export_locations: locations.length > 0 ? locations : (state.export_locations ?? []),
    };
  },

  async update(cloud, { prior, values, changed }) {
    const { name, description, is_public } = toWire(schema, values, changed);
    await cloud.update(shares, prior.id, { display_name: name, display_description: description, is_public });
    await updateMetadata(cloud, shares, prior.id, prior.metadata, values.metadata);
    if (changed.has("size")) await resize(cloud, prior.id, values.size);
  },

  async delete(cloud, { state: { id } }) {
    if (!(await awaitShareOrNone(cloud, id, "idle"))) return;
    await cloud.remove(shares, id).catch(async (error: unknown) => {
      if (!isRefusal(error, 403)) throw error;
      // This request may be a repeat, while the first is at work.
      const now = await cloud.find(shares, id);
      if (!now || now.status === "deleting" || now.status === "deferred_deleting") return;
      await assertNoSnapshots(cloud, id);
      throw error;
    });
    const survivor = await awaitShareOrNone(cloud, id, "deleted");
    if (survivor) throw await shareFailure(cloud, survivor, "deleted");
  },
});

async function resize(cloud: Cloud, id: string, size: number): Promise<void> {
  const before = await awaitShare(cloud, id, "ready to be resized");
  if (before.size === size) return;
  const [action, status] = size > (before.size ?? 0) ? ["extend", "extending"] : ["shrink", "shrinking"];
  await cloud.call(service, {
    method: "POST",
    path: [...shares.path, id, "action"],
    body: { [action]: { new_size: size } },
    needs: [presentNames("size")],
    async tookEffect(looking) {
      const now = await looking.get(shares, id);
      return now.size === size || (now.status !== before.status && Boolean(now.status?.startsWith(status)));
    },
  });
  // A back end that refuses, as when the data would not fit, leaves the share available at its old size.
  const after = await awaitShare(cloud, id, "resized");
  if (after.size !== size) throw await shareFailure(cloud, after, `resized to ${size} GiB`);
}

async function assertNoSnapshots(cloud: Cloud, share_id: string): Promise<void> {
  const found = await cloud.list(snapshots, { query: { share_id } });
  const ids = found.filter((snapshot) => snapshot.share_id === share_id).map(({ id }) => id);
  if (ids.length > 0) throw new Error(`The share has snapshots, which must be deleted first: ${ids.join(", ")}.`);
}
