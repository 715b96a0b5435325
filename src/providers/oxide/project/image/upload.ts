import { randomBytes } from "node:crypto";
import { createNamed, hasFields, type Rack } from "../../client/index.ts";
import { disks, GIB } from "../../compute/api.ts";
import { snapshots } from "../api.ts";
import { BLOCK_SIZE, type Chunk, chunksOf, measure } from "./file.ts";

const WRITERS = 4;

/** The state in which each step of an import leaves the disk. */
const STATE_AFTER = {
  "bulk-write-start": "importing_from_bulk_writes",
  "bulk-write-stop": "import_ready",
  finalize: "detached",
} as const;

export interface Upload {
  readonly project: string;
  readonly path: string;
  readonly sha256: string | null;
  warn(summary: string, detail: string): void;
}

/** Lends `use` a snapshot of a local file. It and the disk that it was made from are deleted, whatever happens. */
export async function withSnapshotOf(
  rack: Rack,
  upload: Upload,
  use: (snapshot: string) => Promise<void>,
): Promise<void> {
  const { project, path, sha256, warn } = upload;
  const bytes = await measure(path);
  // Nobody else can know this name, so whatever has it is ours to delete, even if its id never reached us.
  const name = `image-upload-${randomBytes(12).toString("hex")}`;
  try {
    const fields = {
      name,
      description: "Holds an image's file while it is uploaded",
      size: Math.ceil(bytes / GIB) * GIB,
    };
    const disk_source = { type: "importing_blocks", block_size: BLOCK_SIZE };
    const { id } = await createNamed(rack, disks, {
      parent: { project },
      body: { ...fields, disk_backend: { type: "distributed", disk_source } },
      isAsSent: (found) => hasFields(found, fields),
    });
    await settledState(rack, id);
    await act(rack, id, "bulk-write-start");
    await writeAll(rack, id, chunksOf(path, bytes, sha256));
    await act(rack, id, "bulk-write-stop");
    await act(rack, id, "finalize", { snapshot_name: name });
    await settledState(rack, id);
    await use((await rack.get(snapshots, name, { project })).id);
  } finally {
    await tidy(rack.tidying(), project, name).catch((error: Error) =>
      warn(
        "An upload was not cleaned up",
        `Delete the disk and any snapshot named ${name} in project ${project}.\n\n${error.message}`,
      ),
    );
  }
}

async function writeAll(rack: Rack, disk: string, chunks: AsyncGenerator<Chunk>): Promise<void> {
  // The writers share the generator, and one that fails closes it for all.
  const write = async (): Promise<void> => {
    for await (const { offset, data } of chunks) {
      const body = { offset, base64_encoded_data: data.toString("base64") };
      await rack.call({ method: "POST", path: [...disks.path, disk, "bulk-write"], body, repeatable: true });
    }
  };
  const results = await Promise.allSettled(Array.from({ length: WRITERS }, write));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

/** A disk cannot be deleted in the middle of an import. */
async function tidy(rack: Rack, project: string, name: string): Promise<void> {
  const disk = await rack.find(disks, name, { project });
  if (!disk) return;
  const state = await settledState(rack, disk.id);
  if (state === "importing_from_bulk_writes") await act(rack, disk.id, "bulk-write-stop");
  if (state === "importing_from_bulk_writes" || state === "import_ready") await act(rack, disk.id, "finalize", {});
  await settledState(rack, disk.id);
  const snapshot = await rack.find(snapshots, name, { project });
  if (snapshot) await rack.remove(snapshots, snapshot.id);
  await rack.remove(disks, disk.id);
}

function settledState(rack: Rack, disk: string): Promise<string> {
  return rack.waitFor("the upload's disk", async () => {
    const state = (await rack.get(disks, disk)).state?.state ?? "";
    return state === "creating" || state === "finalizing" ? undefined : state;
  });
}

async function act(rack: Rack, disk: string, action: keyof typeof STATE_AFTER, body?: object): Promise<void> {
  await rack.change(
    { method: "POST", path: [...disks.path, disk, action], body },
    async (looking) => (await settledState(looking, disk)) === STATE_AFTER[action],
  );
}
