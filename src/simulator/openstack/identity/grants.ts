import { type Call, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound, unsupported } from "../api/errors.ts";
import { authorize, flat, get, getDomain, linked, listReply, newId } from "./collection.ts";
import type { Grant } from "./rows.ts";
import type { Keystone } from "./state.ts";

type Form = Pick<Grant, "actorKind" | "targetKind" | "isInherited">;
type Place = Omit<Grant, "id" | "role">;

const FORMS: readonly Form[] = (["user", "group"] as const).flatMap((actorKind) => [
  { actorKind, targetKind: "system", isInherited: false },
  ...(["project", "domain"] as const).flatMap((targetKind) =>
    [false, true].map((isInherited) => ({ actorKind, targetKind, isInherited })),
  ),
]);

/** The path of one grant, or with an empty `role` that of the actor's grants on the target. */
function pathOf({ actorKind, actorId, targetKind, targetId, isInherited }: Place, role: string): string {
  const target = targetKind === "system" ? "/system" : `/${targetKind}s/${targetId}`;
  const path = `${target}/${actorKind}s/${actorId}/roles${role && `/${role}`}`;
  return isInherited ? `/OS-INHERIT${path}/inherited_to_projects` : path;
}

/** These calls know only what was granted in so many words: no role that is implied, inherited or a group's. */
export function grantRoutes(keystone: Keystone): Routes {
  const { grants } = keystone;

  function placeOf(form: Form, call: Call, action: string): Place {
    authorize(call, form.targetKind === "system" ? `${action.replace("_", "_system_")}_for_${form.actorKind}` : action);
    const actorId = call.param("actor");
    const targetId = call.param("target") || "system";
    if (form.actorKind === "user") get(keystone.users, "user", actorId);
    else get(keystone.groups, "group", actorId);
    if (form.targetKind === "project") get(keystone.projects, "project", targetId);
    if (form.targetKind === "domain") getDomain(keystone, targetId);
    return { ...form, actorId, targetId };
  }

  function grantsAt({ actorId, targetId, isInherited }: Place): Grant[] {
    return grants
      .where("actorId", actorId)
      .filter((grant) => grant.targetId === targetId && grant.isInherited === isInherited);
  }

  function stored(form: Form, call: Call, action: string): Grant {
    const place = placeOf(form, call, action);
    const role = get(keystone.roles, "role", call.param("role"));
    const missing = `Could not find role assignment with role: ${role.id}, user or group: ${place.actorId}, project, domain, or system: ${place.targetId}.`;
    return grantsAt(place).find((grant) => grant.role === role) ?? fail(notFound(missing));
  }

  function create(form: Form, call: Call): void {
    const place = placeOf(form, call, "create_grant");
    const role = get(keystone.roles, "role", call.param("role"));
    if (role.domain_id && form.targetKind === "system") {
      throw badRequest(
        `Role ${role.id} is a domain-specific role. Unable to use a domain-specific role in a system assignment.`,
      );
    }
    if (
      role.domain_id &&
      form.targetKind === "project" &&
      keystone.projects.get(place.targetId)?.domain_id !== role.domain_id
    ) {
      throw forbidden(`Project ${place.targetId} must be in the same domain as the role ${role.id} being assigned.`);
    }
    if (!grantsAt(place).some((grant) => grant.role === role)) grants.add({ id: newId(), role, ...place });
  }

  function routesOf(form: Form): Routes {
    const pattern = { ...form, actorId: ":actor", targetId: ":target" };
    const path = pathOf(pattern, ":role");
    const done = (step: (call: Call) => unknown) => (call: Call) => {
      step(call);
      return noContent();
    };
    return {
      [`GET ${pathOf(pattern, "")}`]: (call) => {
        const views = grantsAt(placeOf(form, call, "list_grants")).map(({ role }) =>
          linked(keystone, "role", flat(role)),
        );
        return listReply(call, "role", views, []);
      },
      [`GET ${path}`]: done((call) => stored(form, call, "check_grant")),
      [`PUT ${path}`]: done((call) => create(form, call)),
      [`DELETE ${path}`]: done((call) => grants.delete(stored(form, call, "revoke_grant"))),
    };
  }

  function listAssignments(call: Call): Reply {
    authorize(call, "list_role_assignments");
    const filters = [...call.query];
    const found = grants.all().filter((grant) => filters.every(([name, value]) => satisfies(grant, name, value)));
    const role_assignments = found.map((grant) => ({
      role: { id: grant.role.id },
      [grant.actorKind]: { id: grant.actorId },
      scope: {
        [grant.targetKind]: grant.targetKind === "system" ? { all: true } : { id: grant.targetId },
        ...(grant.isInherited && { "OS-INHERIT:inherited_to": "projects" }),
      },
      links: { assignment: `${keystone.url}/v3${pathOf(grant, grant.role.id)}` },
    }));
    return ok({ role_assignments, links: { self: call.url.href, next: null, previous: null } });
  }

  return Object.assign({ "GET /role_assignments": listAssignments }, ...FORMS.map(routesOf));
}

function satisfies(grant: Grant, filter: string, value: string): boolean {
  switch (filter) {
    case "role.id":
      return grant.role.id === value;
    case "user.id":
    case "group.id":
      return filter === `${grant.actorKind}.id` && grant.actorId === value;
    case "scope.project.id":
    case "scope.domain.id":
      return filter === `scope.${grant.targetKind}.id` && grant.targetId === value;
    case "scope.system":
      return grant.targetKind === "system";
    case "scope.OS-INHERIT:inherited_to":
      return grant.isInherited === (value === "projects");
    default:
      throw unsupported(`the parameter ${filter}`);
  }
}
