import { accepted, type Call, ok, owns, type Routes } from "../api/call.ts";
import { editable, integer, readFields } from "./attributes.ts";
import { notAllowed } from "./errors.ts";
import { unwrap } from "./kind.ts";
import type { Octavia } from "./state.ts";

export function quotaRoutes({ quotas }: Octavia): Routes {
  function projectOf({ caller, param, request }: Call): string {
    if (!(request.method === "GET" ? owns(caller, param("project")) : caller.isAdmin)) throw notAllowed();
    return param("project");
  }
  return {
    "GET /quotas/:project": (call) => ok({ quota: quotas.of(projectOf(call)) }),
    "PUT /quotas/:project": (call) => {
      const attributes = quotas.map(() => editable(integer(-1), -1));
      quotas.set(projectOf(call), readFields(attributes, unwrap(call, "quota"), "update") as Record<string, number>);
      return accepted({ quota: quotas.of(projectOf(call)) });
    },
    "DELETE /quotas/:project": (call) => {
      quotas.reset(projectOf(call));
      return accepted();
    },
  };
}
