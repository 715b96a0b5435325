import { runAction } from "../api/actions.ts";
import { accepted, type Call, ok, type Reply, type Routes, requireAdmin, under } from "../api/call.ts";
import { badRequest, conflict, notFound } from "../api/errors.ts";
import { object, string, unwrap } from "../api/schema.ts";
import type { Cinder, VolumeType } from "./state.ts";

const grant = object({ project: string({ min: 1 }) }, "project");

/** A type keeps its grants while it is public, but they can then be neither seen nor changed. */
export function typeAccessRoutes(cinder: Cinder): Routes {
  function readGrant(call: Call, action: string): { type: VolumeType; project: string } {
    const { project } = unwrap(call.body, action, grant);
    requireAdmin(call.caller, `volume_extension:volume_type_access:${action}`);
    const type = cinder.typeWithId(call.param("id"), call.caller);
    if (!type.is_public) return { type, project };
    throw badRequest("Invalid volume type: Type access modification is not applicable to public volume type.");
  }

  const actions = {
    addProjectAccess(call: Call): Reply {
      const { type, project } = readGrant(call, "addProjectAccess");
      if (type.projects.includes(project)) {
        throw conflict(`Volume type access for ${type.id} / ${project} combination already exists.`);
      }
      cinder.types.update(type, { projects: [...type.projects, project] });
      return accepted();
    },
    removeProjectAccess(call: Call): Reply {
      const { type, project } = readGrant(call, "removeProjectAccess");
      if (!type.projects.includes(project)) {
        throw notFound(`Volume type access not found for ${type.id} / ${project} combination.`);
      }
      cinder.types.update(type, { projects: type.projects.filter((other) => other !== project) });
      return accepted();
    },
  };

  return under("/types/:id", {
    "GET /os-volume-type-access": ({ caller, param }) => {
      requireAdmin(caller, "volume_extension:volume_type_access:get_all_for_type");
      const { id, is_public, projects } = cinder.typeWithId(param("id"), caller);
      if (is_public) throw notFound("Access list not available for public volume types.");
      return ok({ volume_type_access: projects.map((project_id) => ({ volume_type_id: id, project_id })) });
    },
    "POST /action": (call) => runAction(call, undefined, actions, []),
  });
}
