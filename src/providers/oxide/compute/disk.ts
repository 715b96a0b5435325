import { ArgumentError, bool, fromWire, int, object, type Review, string, type Values } from "../../../sdk/index.ts";
import { createNamed, hasFields, type Rack, unlessGone } from "../client/index.ts";
import { type OxideDataSource, type OxideResource, oxideDataSource, oxideResource } from "../declare.ts";
import { description, idOf, name, nameOf, reportTimes, times } from "../fields.ts";
import { images, snapshots } from "../project/api.ts";
import { type Disk, disks, instances, isWholeGib } from "./api.ts";
import { detachDisk } from "./instance/disks.ts";
import { inTurnOf, stopFor } from "./instance/power.ts";
import { excessOverQuota, isMissing } from "./warnings.ts";

const schema = {
  project_id: idOf("The project that holds it.").required().replaces(),
  name: name.replaces(),
  description: description.replaces(),
  size: int("Its size in bytes, a whole number of GiB.").required().replaces().check(isWholeGib),
  disk_type: string("A distributed disk is kept on three sleds, a local one on its instance's sled alone.")
    .default("distributed")
    .oneOf("distributed", "local")
    .replaces(),
  block_size: int("Makes a blank disk with blocks of this many bytes.")
    .optional()
    .computed()
    .oneOf(512, 2048, 4096)
    .replaces(),
  source_image_id: idOf("The image to fill it from.").optional().replaces().wire("image_id"),
  source_snapshot_id: idOf("The snapshot to fill it from.").optional().replaces().wire("snapshot_id"),
  read_only: bool("Whether guests are kept from writing to it. Needs an image or a snapshot.")
    .default(false)
    .replaces(),
  device_path: string("The path that the rack reports. It does not say where the guest finds the disk.").computed(),
  ...times,
};

const SOURCES = ["block_size", "source_image_id", "source_snapshot_id"] as const;

export const disk: OxideResource = oxideResource({
  type: "oxide_disk",
  description:
    "A disk. The rack can change nothing about one, so every edit replaces it and loses its data. " +
    "An attached disk is detached before it is deleted, which stops its instance for that long.",
  schema,
  timeouts: { create: "10m", read: "10m", delete: "10m" },
  conflicts: [SOURCES],

  validate(config) {
    const source = SOURCES.find((field) => typeof config[field] === "string" || typeof config[field] === "number");
    if (config.disk_type === "local" && source) {
      throw new ArgumentError(source, `${source} cannot be set when disk_type is "local": a local disk starts blank.`);
    }
    if (config.read_only === true && config.source_image_id === null && config.source_snapshot_id === null) {
      throw new ArgumentError("read_only", "read_only needs source_image_id or source_snapshot_id.");
    }
  },

  plan({ config, prior, planned, memory, isReplaced, warn }) {
    if (!prior && planned.disk_type === "distributed" && SOURCES.every((field) => config[field] === null)) {
      throw new ArgumentError("block_size", `A new distributed disk needs one of ${SOURCES.join(", ")}.`);
    }
    if (prior && memory.holder && isReplaced()) {
      warn(
        "Replacing an attached disk stops its instance",
        `The disk "${prior.name}" is attached to instance ${memory.holder}. If that runs, it is stopped while the ` +
          "disk is detached, and then started again. The disk's data is lost.",
      );
    }
  },

  review,

  planDeletion({ state, memory, warn }) {
    if (!memory.holder) return;
    warn(
      "Destroying an attached disk may stop its instance",
      `The disk "${state.name}" is attached to instance ${memory.holder}. If that still has it and runs, it is stopped ` +
        "while the disk is detached, and then started again.",
    );
  },

  async create(rack, { values, save }) {
    const { name, description, size, disk_type, read_only } = values;
    const { id } = await createNamed(rack, disks, {
      parent: { project: values.project_id },
      body: { name, description, size, disk_backend: backendOf(values) },
      isAsSent: (found) =>
        hasFields(found, {
          ...{ description, size, disk_type, read_only },
          block_size: values.block_size ?? undefined,
          image_id: values.source_image_id?.toLowerCase() ?? null,
          snapshot_id: values.source_snapshot_id?.toLowerCase() ?? null,
        }),
    });
    save({ id });
    const state = await rack.waitFor(`disk ${id} to be made`, async () => {
      const now = (await rack.get(disks, id)).state?.state ?? "";
      return now === "creating" ? undefined : now;
    });
    if (state === "faulted") throw new Error("The rack made the disk, but reports it as faulted.");
  },

  async read(rack, { state, memory }) {
    const found = await rack.findStored(disks, state);
    if (!found) return null;
    memory.holder = found.state?.instance;
    return { ...fromWire(schema, found), ...reportTimes(found) };
  },

  async delete(rack, { state, memory }) {
    const found = await rack.find(disks, state.id);
    const holder = found?.state?.instance;
    if (found && holder) {
      if (holder !== memory.holder) throw await heldByAnother(rack, found, holder);
      await release(rack, state.id, holder);
    }
    await rack.remove(disks, state.id);
  },
});

async function review(rack: Rack, { prior, planned, isReplaced, warn }: Review<typeof schema>): Promise<void> {
  if (prior && !isReplaced()) return;
  const foresee = (summary: string, cause: string, field: keyof typeof schema): void => {
    if (prior) {
      const loss = `Unless create_before_destroy is set, "${prior.name}" and its data are destroyed before that fails.`;
      warn("The disk would be destroyed, and its replacement would fail", `${cause} ${loss}`, field);
    } else {
      warn(summary, `${cause} The apply will fail unless that changes first.`, field);
    }
  };

  for (const [field, kind] of [
    ["source_image_id", images],
    ["source_snapshot_id", snapshots],
  ] as const) {
    const id = planned[field];
    if (typeof id === "string" && (await isMissing(rack, kind, id))) {
      foresee(
        `The disk's ${kind.noun} does not exist`,
        `The rack has no ${kind.noun} ${id} that this user can see.`,
        field,
      );
    }
  }
  // Oxide does not document whether local disks count against the quota.
  if (planned.disk_type !== "distributed" || typeof planned.size !== "number") return;
  const excess = await excessOverQuota(rack, "storage", planned.size);
  if (excess) foresee("The disk is larger than the silo's quota", `The disk ${excess}.`, "size");
}

function backendOf(values: Values<typeof schema>): object {
  const { disk_type, source_image_id: image_id, source_snapshot_id: snapshot_id, block_size, read_only } = values;
  if (disk_type === "local") return { type: "local" };
  if (image_id) return { type: disk_type, disk_source: { type: "image", image_id, read_only } };
  if (snapshot_id) return { type: disk_type, disk_source: { type: "snapshot", snapshot_id, read_only } };
  return { type: disk_type, disk_source: { type: "blank", block_size } };
}

/** The engine deletes a disk before it updates the instance that lists it, so the disk must free itself. */
async function release(rack: Rack, diskId: string, holder: string): Promise<void> {
  await inTurnOf(rack, holder, async () => {
    // The instance may have let go of it while we waited for the turn.
    if ((await rack.get(disks, diskId)).state?.instance !== holder) return;
    await stopFor(rack, holder, () => detachDisk(rack, holder, diskId));
  }).catch(unlessGone);
}

async function heldByAnother(rack: Rack, { name }: Disk, holder: string): Promise<Error> {
  const instance = await rack.find(instances, holder).catch(() => undefined);
  return new Error(
    `The disk "${name}" is attached to instance ${instance ? `"${instance.name}" (${holder})` : holder}, which the ` +
      "plan did not see. Nothing was changed. Detach the disk, or plan again if it is to be taken from that instance.",
  );
}

const lookupSchema = {
  project_name: nameOf("The project that holds it.").required().local(),
  name,
  id: string("The disk's id.").computed(),
  project_id: string("The project's id.").computed(),
  description: string("Free text.").computed(),
  size: int("Its size in bytes.").computed(),
  block_size: int("The size of a block, in bytes.").computed(),
  disk_type: string("`distributed` or `local`.").computed(),
  device_path: schema.device_path,
  read_only: bool("Whether guests are kept from writing to it.").computed(),
  image_id: string("The image that it was filled from.").computed(),
  snapshot_id: string("The snapshot that it was filled from.").computed(),
  state: object(
    {
      state: string("Such as `detached` or `attached`.").computed(),
      instance: string("The id of the instance that holds it.").computed(),
    },
    "What it is doing now.",
  ).computed(),
  ...times,
};

export const diskLookup: OxideDataSource = oxideDataSource({
  type: "oxide_disk",
  description: "Finds a disk by its name.",
  schema: lookupSchema,
  async read(rack, { config }) {
    const found = await rack.get(disks, config.name, { project: config.project_name });
    return { ...fromWire(lookupSchema, found), ...reportTimes(found) };
  },
});
