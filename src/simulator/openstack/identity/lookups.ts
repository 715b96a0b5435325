import { type Call, type Caller, ok, type Reply, type Routes } from "../api/call.ts";
import { fail, notFound } from "../api/errors.ts";
import { DOMAIN, lookUp, type Named, PROJECTS, rolesOf, USERS } from "./directory.ts";
import { type Keystone, notAuthorized } from "./state.ts";

const FIELDS = {
  project: { domain_id: DOMAIN.id, description: "", parent_id: DOMAIN.id, is_domain: false, tags: [] },
  user: { domain_id: DOMAIN.id, password_expires_at: null },
  domain: { description: "The default domain", tags: [] },
};

type Kind = keyof typeof FIELDS;

/** Read-only views of the seeded projects, users and domain, which clients use to turn names into ids. */
export function lookupRoutes(keystone: Keystone): Routes {
  function view(kind: Kind, entry: Named): object {
    const links = { self: `${keystone.url}/v3/${kind}s/${entry.id}` };
    return { ...entry, ...FIELDS[kind], enabled: true, options: {}, links };
  }

  function list({ query, url }: Call, kind: Kind, entries: readonly Named[]): Reply {
    const name = query.get("name")?.toLowerCase();
    const inDomain = (query.get("domain_id") ?? DOMAIN.id) === DOMAIN.id;
    const found = entries.filter((entry) => inDomain && (name === undefined || entry.name.toLowerCase() === name));
    const links = { self: url.href, next: null, previous: null };
    return ok({ [`${kind}s`]: found.map((entry) => view(kind, entry)), links });
  }

  function routesOf(kind: Kind, entries: readonly Named[], ownId: (caller: Caller) => string): Routes {
    return {
      [`GET /${kind}s`]: (call) =>
        call.caller.isAdmin ? list(call, kind, entries) : fail(notAuthorized(`list_${kind}s`)),
      [`GET /${kind}s/:id`]: ({ caller, param }) => {
        const id = param("id");
        if (!caller.isAdmin && ownId(caller) !== id) throw notAuthorized(`get_${kind}`);
        return ok({ [kind]: view(kind, lookUp(entries, { id }) ?? fail(notFound(`Could not find ${kind}: ${id}.`))) });
      },
    };
  }

  function listProjectsOf(call: Call, id: string): Reply {
    if (!call.caller.isAdmin && call.caller.userId !== id) throw notAuthorized("list_user_projects");
    const user = lookUp(USERS, { id }) ?? fail(notFound(`Could not find user: ${id}.`));
    const projects = PROJECTS.filter((project) => rolesOf(user, { kind: "project", project }).length > 0);
    return list(call, "project", projects);
  }

  return {
    ...routesOf("project", PROJECTS, (caller) => caller.projectId),
    ...routesOf("user", USERS, (caller) => caller.userId),
    ...routesOf("domain", [DOMAIN], () => DOMAIN.id),
    "GET /auth/projects": (call) => listProjectsOf(call, call.caller.userId),
    "GET /users/:id/projects": (call) => listProjectsOf(call, call.param("id")),
  };
}
