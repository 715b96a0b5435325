import { omit } from "../../core/json.ts";
import { accepted, type Call, ok, type Reply, type Routes, under } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { openObject, string } from "../api/schema.ts";
import { findOwn, type Manila, ownedBy, type Snapshot } from "./state.ts";
import { bodyOf, listed, text } from "./wire.ts";

const createSchema = openObject({ share_id: string(), name: text, description: text }, "share_id");

export function snapshotRoutes({ shares, snapshots, region }: Manila): Routes {
  const own = ({ param, caller }: Call): Snapshot => findOwn(snapshots, param("id"), caller);

  function create(call: Call): Reply {
    const input = bodyOf(call, "snapshot", createSchema);
    const share = findOwn(shares, input.share_id, call.caller);
    if (share.status !== "available") throw badRequest("Invalid share: Source share status must be available.");
    const snapshot = snapshots.add({ ...ownedBy(call.caller, input), status: "creating", size: share.size, share });
    region.clock.later(() => snapshots.update(snapshot, { status: "available" }));
    return accepted({ snapshot: view(call, snapshot) });
  }

  function list(call: Call): Reply {
    const filters = ["name", "status", "share_id"];
    return ok({ snapshots: listed(call, { rows: snapshots.all(), filters, view: (row) => view(call, row) }) });
  }

  return under("/snapshots", {
    "GET ": list,
    "GET /detail": list,
    "POST ": create,
    "GET /:id": (call) => ok({ snapshot: view(call, own(call)) }),
    "DELETE /:id": (call) => {
      const snapshot = own(call);
      if (snapshot.status !== "available") {
        throw badRequest("Invalid share snapshot: Share Snapshot status must be one of ('available', 'error').");
      }
      snapshots.update(snapshot, { status: "deleting" });
      region.clock.later(() => snapshots.delete(snapshot));
      return accepted();
    },
  });
}

function view({ version }: Call, snapshot: Snapshot): Record<string, unknown> {
  const { share, size, project_id } = snapshot;
  return {
    ...omit(snapshot, "share", "project_id"),
    share_id: share.id,
    share_size: size,
    share_proto: share.share_proto,
    ...version.since("2.17", { project_id }),
  };
}
