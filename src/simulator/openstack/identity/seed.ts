import { fixedHexId } from "../api/values.ts";
import {
  ADMIN_USER,
  DEMO_PROJECT,
  DEMO_USER,
  DOMAIN,
  type Named,
  PASSWORD,
  PROJECTS,
  ROLES,
  USERS,
} from "./directory.ts";
import type { Grant, Role } from "./rows.ts";
import type { Keystone } from "./state.ts";

/** `admin` is an admin of the system, the domain and both projects, and `demo` is a member of its own project. */
export function seed({ projects, users, roles, grants }: Keystone): void {
  const plain = { enabled: true, options: {}, extra: {} };
  const root = { domain_id: null, parent_id: null, is_domain: true, description: "The default domain" };
  projects.add({ ...DOMAIN, ...plain, ...root, tags: [] });
  const inDomain = { ...plain, domain_id: DOMAIN.id };
  for (const project of PROJECTS) {
    projects.add({ ...project, ...inDomain, parent_id: DOMAIN.id, is_domain: false, description: "", tags: [] });
  }
  for (const user of USERS) users.add({ ...user, ...inDomain, default_project_id: null, password: PASSWORD });

  function grant(role: Role, user: Named, targetKind: Grant["targetKind"], targetId: string): void {
    const id = fixedHexId("grant", user.id, targetId);
    grants.add({ id, role, actorKind: "user", actorId: user.id, targetKind, targetId, isInherited: false });
  }

  for (const named of ROLES) {
    const role = roles.add({ ...named, domain_id: null, description: null, options: { immutable: true }, extra: {} });
    if (role.name === "member") grant(role, DEMO_USER, "project", DEMO_PROJECT.id);
    if (role.name !== "admin") continue;
    grant(role, ADMIN_USER, "system", "system");
    grant(role, ADMIN_USER, "domain", DOMAIN.id);
    for (const project of PROJECTS) grant(role, ADMIN_USER, "project", project.id);
  }
}
