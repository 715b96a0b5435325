import { type Call, noContent, ok, type Routes } from "../api/call.ts";
import { integer } from "../api/schema.ts";
import { DEFAULT_QUOTAS, type Designate, refusal, scopeOf } from "./state.ts";
import { readBody } from "./wire.ts";

const LIMITS = Object.fromEntries(Object.keys(DEFAULT_QUOTAS).map((name) => [name, integer(-1)]));

function projectOf(call: Call): string {
  const { project, seesAll } = scopeOf(call);
  if (call.param("project_id") !== project && !seesAll) throw refusal();
  return call.param("project_id");
}

export function quotaRoutes(designate: Designate): Routes {
  return {
    "GET /quotas": (call) => ok(designate.quotasOf(scopeOf(call).project)),
    "GET /quotas/:project_id": (call) => ok(designate.quotasOf(projectOf(call))),

    "PATCH /quotas/:project_id": (call) => {
      if (!call.caller.isAdmin) throw refusal();
      const project = projectOf(call);
      designate.quotas.set(project, { ...designate.quotasOf(project), ...readBody(call, "quota", LIMITS) });
      return ok(designate.quotasOf(project));
    },

    "DELETE /quotas/:project_id": (call) => {
      if (!call.caller.isAdmin) throw refusal();
      designate.quotas.delete(call.param("project_id"));
      return noContent();
    },
  };
}
