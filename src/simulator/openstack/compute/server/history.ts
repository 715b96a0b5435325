import { type Call, ok, type Routes } from "../../api/call.ts";
import { notFound } from "../../api/errors.ts";
import { paginate } from "../../api/listing.ts";
import type { InstanceAction } from "../model.ts";
import type { Nova } from "../state.ts";
import { hostId } from "./view.ts";

/** The routes under a server's `/os-instance-actions`. */
export function historyRoutes(nova: Nova): Routes {
  return {
    "GET ": (call) => {
      const sorted = nova.actions.where("server", nova.findServer(call)).reverse();
      const { items, next } = call.version.atLeast("2.58")
        ? paginate(call, { sorted, pageSize: nova.region.settings.pageSize })
        : { items: sorted, next: undefined };
      const links = next && { links: [{ rel: "next", href: next.href }] };
      return ok({ instanceActions: items.map((action) => view(call, action)), ...links });
    },
    "GET /:request": (call) => {
      const [server, action] = [nova.findServer(call), nova.actions.get(call.param("request"))];
      if (action?.server !== server) throw notFound(`Action ${call.param("request")} not found`);
      const showsEvents = call.caller.isAdmin || call.version.atLeast("2.51");
      return ok({ instanceAction: { ...view(call, action), ...(showsEvents && { events: [event(call, action)] }) } });
    },
  };
}

function view({ version }: Call, action: InstanceAction): object {
  return {
    action: action.action,
    instance_uuid: action.server.id,
    request_id: action.id,
    user_id: action.userId,
    project_id: action.projectId,
    start_time: action.startedAt,
    message: action.failure ? "Error" : null,
    ...version.since("2.58", { updated_at: action.finishedAt ?? action.startedAt }),
  };
}

function event({ version, caller }: Call, action: InstanceAction): object {
  return {
    event: `compute_${action.action}_instance`,
    start_time: action.startedAt,
    finish_time: action.finishedAt,
    result: action.finishedAt && (action.failure ? "Error" : "Success"),
    ...version.since("2.62", { hostId: hostId(action.server) }),
    ...(action.failure && caller.isAdmin && version.since("2.84", { details: action.failure })),
  };
}
