import { existsSync } from "node:fs";
import { collision } from "../../../../http/advice.ts";
import { ArgumentError, bool, int, object, string } from "../../../../sdk/index.ts";
import { createNamed, hasFields, type Rack } from "../../client/index.ts";
import {
  listDataSource,
  namedDataSource,
  namedResource,
  type OxideDataSource,
  type OxideResource,
} from "../../declare.ts";
import { description, idOf, isNotEmpty, name, output } from "../../fields.ts";
import { images } from "../api.ts";
import { untilReady } from "../snapshot.ts";
import { measure } from "./file.ts";
import { withSnapshotOf } from "./upload.ts";

const contents = {
  size: int("Its size in bytes.").computed(),
  block_size: int("The size of its blocks in bytes.").computed(),
  digest: object(
    { type: output("The algorithm."), value: output("The hash.") },
    "Its hash, if the rack has one.",
  ).computed(),
};

export const image: OxideResource = namedResource({
  type: "oxide_image",
  description: "Contents for new disks, made from a snapshot or from a local file.",
  kind: images,
  timeouts: { create: "1h", read: "10m", update: "10m", delete: "10m" },
  schema: {
    project_id: idOf("The project that it is made in. Another project replaces it.").required().local(),
    name: name.replaces(),
    description: description.replaces(),
    os: string("The operating system, such as `debian`.").required().replaces(),
    version: string("The operating system's version.").required().replaces(),
    source_snapshot_id: idOf("The snapshot to make it from. Set this or `source_file`.")
      .optional()
      .replaces()
      .unreadable(),
    source_file: string("The path of a raw disk image to upload, with blocks of 512 bytes.")
      .optional()
      .replaces()
      .unreadable()
      .check(isNotEmpty),
    source_sha256: string("The file's SHA-256, which the upload checks. Set it so that new contents replace the image.")
      .optional()
      .replaces()
      .unreadable()
      .check((hash) => (/^[\da-f]{64}$/i.test(hash) ? undefined : "must be 64 hexadecimal digits"))
      .comparedAs((hash) => hash.toLowerCase()),
    promoted: bool("Whether it belongs to the silo, so that every project can use it.").optional().computed().local(),
    ...contents,
  },
  conflicts: [
    ["source_snapshot_id", "source_file"],
    ["source_snapshot_id", "source_sha256"],
  ],
  validate({ source_snapshot_id, source_file }) {
    if (source_snapshot_id === null && source_file === null) {
      throw new ArgumentError("source_snapshot_id", "Set either source_snapshot_id or source_file.");
    }
  },
  plan({ prior, replace }) {
    // An image that was imported from the silo has no project to differ from.
    if (prior?.project_id) replace("project_id");
  },
  async review(_, { prior, planned: { source_file }, isReplaced, warn }) {
    if ((prior && !isReplaced()) || typeof source_file !== "string") return;
    if (existsSync(source_file)) await measure(source_file);
    else
      warn("The image's file does not exist", `The apply fails unless it makes ${source_file} first.`, "source_file");
  },
  async create(rack, { values, save, warn }) {
    const { project_id: project, name, description, os, version, source_snapshot_id, source_file } = values;
    const createFrom = async (snapshot: string): Promise<void> => {
      const { size } = await untilReady(rack, snapshot);
      const { id } = await createNamed(rack, images, {
        parent: { project },
        body: { name, description, os, version, source: { type: "snapshot", id: snapshot } },
        // The rack does not say which snapshot an image came from.
        isAsSent: (found) => hasFields(found, { description, os, version, size }),
      });
      save({ id });
      if (values.promoted) await move(rack, id, null);
    };
    if (source_file === null) return createFrom(source_snapshot_id ?? "");

    // Known before the upload, not after it.
    const existing = await rack.find(images, name, { project });
    if (existing) throw collision(`The image ${JSON.stringify(name)}`, existing.id);
    await withSnapshotOf(rack, { project, path: source_file, sha256: values.source_sha256, warn }, createFrom);
  },
  async update(rack, { prior, values, changed }) {
    if (changed.has("promoted")) await move(rack, prior.id, values.promoted ? null : values.project_id);
  },
  decode: ({ project_id }) => ({ project_id: project_id ?? undefined, promoted: !project_id }),
});

const outputs = { ...contents, os: output("The operating system."), version: output("Its version.") };

export const imageData: OxideDataSource = namedDataSource({
  type: "oxide_image",
  description: "Finds an image of a project, or of the silo, by its name.",
  kind: images,
  schema: {
    project_name: string("The name of its project. Leave it out for an image of the silo.").optional().local(),
    project_id: output("The project that holds it, or an empty string."),
    ...outputs,
  },
  parent: ({ project_name }) => ({ project: project_name || undefined }),
  decode: ({ project_id }) => ({ project_id: project_id ?? "" }),
});

export const imagesData: OxideDataSource = listDataSource({
  type: "oxide_images",
  description: "Lists the images of a project, or of the silo.",
  kind: images,
  schema: { project_id: idOf("The project. Leave it out for the silo's images.").optional() },
  parent: ({ project_id }) => ({ project: project_id }),
  attribute: "images",
  fields: outputs,
  sortBy: "id_ascending",
});

/** Moves an image to a project, or with `null` to the silo. */
async function move(rack: Rack, id: string, project: string | null): Promise<void> {
  await rack.change(
    { method: "POST", path: [...images.path, id, project ? "demote" : "promote"], query: { project } },
    async (looking) => hasFields(await looking.get(images, id), { project_id: project?.toLowerCase() ?? null }),
  );
}
