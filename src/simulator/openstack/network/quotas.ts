import { omit } from "../../core/json.ts";
import { type Call, noContent, ok, owns, type Routes } from "../api/call.ts";
import { badRequest, forbidden } from "../api/errors.ts";
import * as check from "./checks.ts";
import { disallowed } from "./errors.ts";
import type { Resource } from "./kind.ts";
import type { Neutron } from "./state.ts";

export function quotaRoutes(neutron: Neutron, resources: readonly Resource[]): Routes {
  const { quotas } = neutron;
  const used = (projectId: string, name: string): number =>
    resources.find((resource) => resource.singular === name)?.countIn(neutron, projectId) ?? 0;

  function readable({ caller, param }: Call): string {
    if (!owns(caller, param("project")))
      throw forbidden("Only admin is authorized to access quotas for another tenant", "AdminRequired");
    return param("project");
  }

  function changeable({ caller, param }: Call, action: string): string {
    if (!caller.isAdmin) throw disallowed(action);
    return param("project");
  }

  return {
    "GET /quotas/:project": (call) => ok({ quota: quotas.of(readable(call)) }),
    "GET /quotas/:project/default": (call) => {
      readable(call);
      return ok({ quota: quotas.defaults });
    },
    "GET /quotas/:project/details": (call) => {
      const project = readable(call);
      return ok({
        quota: quotas.map((name) => ({ limit: quotas.of(project)[name], used: used(project, name), reserved: 0 })),
      });
    },
    "PUT /quotas/:project": (call) => {
      const project = changeable(call, "update_quota");
      const wanted = check.anyDictionary(check.anyDictionary(call.body, "body").quota, "quota");
      const limits = check.dictionary(quotas.map(() => check.integer))(omit(wanted, "force", "check_limit"), "quota");
      for (const [name, limit = -1] of Object.entries(limits)) {
        if (limit < -1) throw check.invalid(name, `'${limit}' is too small - must be at least '-1'`);
        if (wanted.force !== true && limit >= 0 && limit < used(project, name)) {
          throw badRequest(
            `Quota limit ${limit} for ${name} must be greater than or equal to already used ${used(project, name)}`,
          );
        }
      }
      quotas.set(project, limits);
      return ok({ quota: quotas.of(project) });
    },
    "DELETE /quotas/:project": (call) => {
      quotas.reset(changeable(call, "delete_quota"));
      return noContent();
    },
  };
}
