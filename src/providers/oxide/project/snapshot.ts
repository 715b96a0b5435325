import { int } from "../../../sdk/index.ts";
import { createNamed, hasFields, type Rack } from "../client/index.ts";
import { namedResource, type OxideResource } from "../declare.ts";
import { description, idOf, name, projectId } from "../fields.ts";
import { type Snapshot, snapshots } from "./api.ts";

export const snapshot: OxideResource = namedResource({
  type: "oxide_snapshot",
  description: "A copy of a disk at one moment.",
  kind: snapshots,
  schema: {
    project_id: projectId,
    name: name.replaces(),
    description: description.replaces(),
    disk_id: idOf("The disk to copy.").required().replaces(),
    size: int("Its size in bytes.").computed(),
  },
  async create(rack, { values: { project_id, name, description, disk_id }, save }) {
    const { id } = await createNamed(rack, snapshots, {
      parent: { project: project_id },
      body: { name, description, disk: disk_id },
      isAsSent: (found) => hasFields(found, { description, disk_id: disk_id.toLowerCase() }),
    });
    save({ id });
    await untilReady(rack, id);
  },
});

export function untilReady(rack: Rack, id: string): Promise<Snapshot> {
  return rack.waitFor("the snapshot to be ready", async () => {
    const found = await rack.get(snapshots, id);
    if (found.state === "faulted" || found.state === "destroyed") throw new Error(`The snapshot is ${found.state}.`);
    return found.state === "creating" ? undefined : found;
  });
}
