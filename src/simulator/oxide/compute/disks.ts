import { z } from "zod";
import { invalidRequest, invalidValue } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { byteCount, GIB, type Identity, identity, name, nameOrId, uuid } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Disk, DiskState, Snapshot } from "../rows.ts";
import { requireStorage } from "./quotas.ts";

const MAX_DISTRIBUTED_SIZE = 1023 * GIB;
const LOCAL_BLOCK_SIZE = 4096;
const MAX_WRITE_BYTES = 512 * 1024;

type DiskSource =
  | { type: "blank" | "importing_blocks"; block_size: number }
  | { type: "snapshot"; snapshot_id: string; read_only: boolean }
  | { type: "image"; image_id: string; read_only: boolean };

export interface DiskCreate extends Identity {
  size: number;
  disk_backend: { type: "local" } | { type: "distributed"; disk_source: DiskSource };
}

const diskSource = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["blank", "importing_blocks"]), block_size: z.literal([512, 2048, 4096]) }),
  z.object({ type: z.literal("snapshot"), snapshot_id: uuid, read_only: z.boolean().default(false) }),
  z.object({ type: z.literal("image"), image_id: uuid, read_only: z.boolean().default(false) }),
]);

export const diskCreate: z.ZodType<DiskCreate> = identity.extend({
  size: byteCount,
  disk_backend: z.discriminatedUnion("type", [
    z.object({ type: z.literal("local") }),
    z.object({ type: z.literal("distributed"), disk_source: diskSource }),
  ]),
});

const bulkWrite = z.object({ offset: byteCount, base64_encoded_data: z.string() });
const finalize = z.object({ snapshot_name: name.nullish() });
const snapshotCreate = identity.extend({ disk: nameOrId });

export function createDisk(rack: Rack, projectId: string, request: DiskCreate): Disk {
  const { name, description, size, disk_backend: backend } = request;
  const source = backend.type === "distributed" ? backend.disk_source : undefined;
  const blockSize = source ? checkSource(rack, projectId, source, size) : LOCAL_BLOCK_SIZE;
  if (size < GIB) throw invalidValue("size", "total size must be at least 1 GiB");
  if (size % GIB !== 0) throw invalidValue("size", "total size must be a multiple of 1 GiB");
  if (source && size > MAX_DISTRIBUTED_SIZE) throw invalidValue("size", "total size must be less than 1023 GiB");
  requireStorage(rack, size);
  return rack.disks.create({
    name,
    description,
    project_id: projectId,
    size,
    block_size: blockSize,
    state: { state: source?.type === "importing_blocks" ? "import_ready" : "detached" },
    device_path: `/mnt/${name}`,
    disk_type: backend.type,
    read_only: source !== undefined && "read_only" in source && source.read_only,
    image_id: source?.type === "image" ? source.image_id.toLowerCase() : null,
    snapshot_id: source?.type === "snapshot" ? source.snapshot_id.toLowerCase() : null,
  });
}

/** Returns the block size that the source dictates. */
function checkSource(rack: Rack, projectId: string, source: DiskSource, size: number): number {
  if ("block_size" in source) return source.block_size;
  const origin = source.type === "image" ? rack.images.byId(source.image_id) : rack.snapshots.byId(source.snapshot_id);
  if (origin.project_id !== null && origin.project_id !== projectId) {
    throw invalidRequest(`${source.type} does not belong to this project`);
  }
  if (origin.size > size) {
    throw invalidRequest(`disk size ${size} must be greater than or equal to ${source.type} size ${origin.size}`);
  }
  return "block_size" in origin ? origin.block_size : origin.internal.blockSize;
}

function createSnapshot(rack: Rack, disk: Disk, fields: Identity): Snapshot {
  if (disk.disk_type === "local") throw invalidRequest("can't create a snapshot of a local storage disk");
  if (disk.read_only) throw invalidRequest("can't create a snapshot of a read-only disk");
  requireStorage(rack, disk.size);
  const { id: disk_id, project_id, size, block_size: blockSize } = disk;
  return rack.snapshots.create({ ...fields, project_id, disk_id, size, state: "ready", internal: { blockSize } });
}

function requireState(disk: Disk, action: string, ...allowed: DiskState["state"][]): void {
  const { state } = disk.state;
  if (!allowed.includes(state)) throw invalidRequest(`disk cannot be ${action} in state "${state}"`);
}

export function serveDisks(api: Router, rack: Rack): void {
  const { disks, snapshots, projects } = rack;

  disks.serveReads(api, "disks");
  api.post("disks", 201, (call) => {
    const disk = createDisk(rack, projects.selected(call).id, call.body(diskCreate));
    // The server answers when the disk is ready, but with the record as it first wrote it.
    return { ...disk, state: { state: "creating" } };
  });
  api.delete("disks/:id", (call) => {
    const disk = disks.at(call);
    requireState(disk, "deleted", "detached", "import_ready");
    disks.delete(disk);
  });

  api.post("disks/:id/bulk-write-start", 204, (call) => {
    const disk = disks.at(call);
    requireState(disk, "opened for bulk writes", "import_ready");
    disk.state = { state: "importing_from_bulk_writes" };
  });
  // The data is measured and dropped.
  api.post("disks/:id/bulk-write", 204, (call) => {
    const disk = disks.at(call);
    const { offset, base64_encoded_data: data } = call.body(bulkWrite);
    requireState(disk, "written to", "importing_from_bulk_writes");
    const bytes = Buffer.from(data, "base64");
    if (bytes.toString("base64") !== data) throw invalidRequest("error base64 decoding data");
    if (bytes.length > MAX_WRITE_BYTES) throw invalidRequest(`a write may hold at most ${MAX_WRITE_BYTES} bytes`);
    if (offset % disk.block_size !== 0 || bytes.length % disk.block_size !== 0) {
      throw invalidRequest(`offset and data length must be multiples of the block size ${disk.block_size}`);
    }
    if (offset + bytes.length > disk.size) throw invalidRequest("the write ends past the end of the disk");
  });
  api.post("disks/:id/bulk-write-stop", 204, (call) => {
    const disk = disks.at(call);
    requireState(disk, "closed for bulk writes", "importing_from_bulk_writes");
    disk.state = { state: "import_ready" };
  });
  api.post("disks/:id/finalize", 204, (call) => {
    const disk = disks.at(call);
    const { snapshot_name: name } = call.body(finalize);
    requireState(disk, "finalized", "import_ready");
    if (name) createSnapshot(rack, disk, { name, description: `snapshot of finalized disk ${disk.id}` });
    disk.state = { state: "detached" };
  });

  snapshots.serveReads(api, "snapshots");
  api.post("snapshots", 201, (call) => {
    const project = projects.selected(call);
    const { disk: reference, ...fields } = call.body(snapshotCreate);
    const disk = disks.find(reference, project.id);
    if (disk.project_id !== project.id)
      throw invalidRequest("can't create a snapshot of a disk in a different project");
    requireState(disk, "snapshotted", "detached", "attached");
    return createSnapshot(rack, disk, fields);
  });
  api.delete("snapshots/:id", (call) => snapshots.delete(snapshots.at(call)));
}
