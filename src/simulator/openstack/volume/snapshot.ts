import { randomUUID } from "node:crypto";
import { pick } from "../../core/json.ts";
import { accepted, type Call, ok, type Reply, type Routes, under } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { boolean, metadata, nullable, object, string, unwrap } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { listBody } from "./listing.ts";
import { type Cinder, invalidVolume, type Snapshot } from "./state.ts";

const createSchema = object(
  {
    volume_id: string(),
    name: nullable(string()),
    description: nullable(string()),
    force: boolean,
    metadata: nullable(metadata),
  },
  "volume_id",
);

export function snapshotRoutes(cinder: Cinder): Routes {
  const { snapshots, region } = cinder;

  function create({ body, caller, version }: Call): Snapshot {
    const input = unwrap(body, "snapshot", createSchema);
    const volume = cinder.findVolume(input.volume_id, caller);
    const allowsInUse = input.force ?? version.atLeast("3.66");
    if (volume.status !== "available" && !(allowsInUse && volume.status === "in-use")) {
      throw invalidVolume(`Volume ${volume.id} status must be available, but current status is: ${volume.status}.`);
    }
    cinder.checkQuota(caller.projectId, volume.type, volume.size, "snapshots");
    const snapshot = snapshots.add({
      id: randomUUID(),
      projectId: caller.projectId,
      userId: caller.userId,
      name: input.name ?? null,
      description: input.description ?? null,
      status: "creating",
      size: volume.size,
      metadata: input.metadata ?? {},
      created_at: preciseTimestamp(),
      updated_at: null,
      volume,
    });
    region.clock.later(() => snapshots.update(snapshot, { status: "available", updated_at: preciseTimestamp() }));
    return snapshot;
  }

  function list(call: Call): Reply {
    const filters = ["name", "status", "volume_id", "metadata"];
    return ok(listBody(call, { cinder, plural: "snapshots", rows: snapshots.all(), filters, read: view, view }));
  }

  return under("/snapshots", {
    "GET ": list,
    "GET /detail": list,
    "POST ": (call) => accepted({ snapshot: view(create(call)) }),
    "GET /:id": ({ param, caller }) => ok({ snapshot: view(cinder.findSnapshot(param("id"), caller)) }),
    "DELETE /:id": ({ param, caller }) => {
      const snapshot = cinder.findSnapshot(param("id"), caller);
      if (snapshot.status !== "available") {
        throw badRequest(
          "Invalid snapshot: Snapshot status must be available or error and must not be part of a group.",
        );
      }
      snapshots.update(snapshot, { status: "deleting" });
      region.clock.later(() => snapshots.delete(snapshot));
      return accepted();
    },
  });
}

function view(snapshot: Snapshot): Record<string, unknown> {
  return {
    ...pick(snapshot, "id", "name", "description", "status", "size", "metadata", "created_at", "updated_at"),
    volume_id: snapshot.volume.id,
    "os-extended-snapshot-attributes:project_id": snapshot.projectId,
    "os-extended-snapshot-attributes:progress": snapshot.status === "creating" ? "0%" : "100%",
  };
}
