import { omit } from "../../core/json.ts";
import { type Call, ok, type Reply, type Routes } from "../api/call.ts";
import { badRequest, forbidden, withStatus } from "../api/errors.ts";
import { array, nullable, object, strictBoolean, string } from "../api/schema.ts";
import {
  authorize,
  collectionRoutes,
  defaultDomainId,
  deleteWhere,
  description,
  duplicate,
  flat,
  get,
  getDomain,
  guardImmutable,
  idString,
  isNameTaken,
  keepDomain,
  linked,
  listReply,
  mergeOptions,
  newId,
  readBody,
  trimmedName,
} from "./collection.ts";
import { deleteGroup } from "./groups.ts";
import type { Project } from "./rows.ts";
import type { Keystone } from "./state.ts";
import { deleteUser } from "./users.ts";

const MAX_DEPTH = 5;

const FIELDS = {
  name: trimmedName(64),
  description,
  domain_id: nullable(idString),
  parent_id: nullable(idString),
  is_domain: strictBoolean,
  enabled: strictBoolean,
  tags: array(string({ min: 1, pattern: /^[^,/]*$/ }), { max: 80 }),
  options: object({ immutable: nullable(strictBoolean) }),
};

/** Projects, and those of them that are domains, which `/domains` shows and `/projects` changes. */
export function projectRoutes(keystone: Keystone): Routes {
  const { projects } = keystone;

  function create(call: Call): Project {
    const input = readBody(call, "project", FIELDS, "name");
    const domain_id = input.domain_id ?? (input.is_domain ? null : defaultDomainId(keystone, call));
    const defaults = { id: newId(), description: "", is_domain: false, enabled: true, tags: [] };
    const place = { domain_id, parent_id: input.parent_id ?? domain_id };
    const project = { ...defaults, ...input, ...place, options: mergeOptions({}, input.options) };
    withStatus(400, () => checkPlace(project));
    if (keystone.ancestorsOf(project).length > MAX_DEPTH) {
      throw forbidden(`Max hierarchy depth reached for ${project.parent_id} branch.`);
    }
    checkName(project);
    return project;
  }

  function checkPlace({ is_domain, domain_id, parent_id }: Project): void {
    if (is_domain && parent_id) throw badRequest("only root projects are allowed to act as domains.");
    if (domain_id === null || parent_id === null) return;
    getDomain(keystone, domain_id);
    const parent = get(projects, "project", parent_id);
    const parentDomainId = parent.domain_id ?? parent.id;
    if (parentDomainId !== domain_id) {
      throw badRequest(
        `Cannot create project, since it specifies its domain_id ${domain_id}, but specifies a parent in a different domain (${parentDomainId}).`,
      );
    }
    const branch = [parent, ...keystone.ancestorsOf(parent)];
    const disabled = branch.find(({ enabled }) => !enabled);
    if (disabled) throw badRequest(`cannot create a project in a branch containing a disabled project: ${disabled.id}`);
  }

  function checkName(project: Project): void {
    if (!isNameTaken(projects, project)) return;
    throw duplicate(
      "project",
      project.is_domain
        ? `it is not permitted to have two projects acting as domains with the same name: ${project.name}`
        : `it is not permitted to have two projects with either the same name or same id in the same domain: name is ${project.name}, project id ${project.id}`,
    );
  }

  function update(project: Project, call: Call): void {
    const input = readBody(call, "project", FIELDS);
    const wanted = { ...project, ...input };
    keepDomain(project, input.domain_id);
    guardImmutable("project", project, input);
    if (wanted.parent_id !== project.parent_id) throw forbidden("Update of `parent_id` is not allowed.");
    if (wanted.is_domain !== project.is_domain) throw badRequest("Update of `is_domain` is not allowed.");
    if (!project.enabled && input.enabled !== false && keystone.ancestorsOf(project).some(({ enabled }) => !enabled)) {
      throw forbidden(`Cannot enable project ${project.id} since it has disabled parents`);
    }
    const hasEnabledChild = projects.where("parent_id", project.id).some(({ enabled }) => enabled);
    if (project.enabled && !wanted.enabled && !project.is_domain && hasEnabledChild) {
      throw forbidden(`Cannot disable project ${project.id} since its subtree contains enabled projects.`);
    }
    checkName(wanted);
    const options = mergeOptions(project.options, input.options);
    projects.update(project, { ...input, options, extra: { ...project.extra, ...input.extra } });
  }

  function remove(project: Project): void {
    guardImmutable("project", project);
    if (project.is_domain) {
      if (project.enabled) throw forbidden("Cannot delete a domain that is enabled, please disable it first.");
      for (const inhabitant of projects.where("domain_id", project.id)) erase(inhabitant);
      for (const group of keystone.groups.where("domain_id", project.id)) deleteGroup(keystone, group);
      for (const user of keystone.users.where("domain_id", project.id)) deleteUser(keystone, user);
    } else if (projects.count("parent_id", project.id) > 0) {
      throw forbidden(
        `Cannot delete the project ${project.id} since it is not a leaf in the hierarchy. Use the cascade option if you want to delete a whole subtree.`,
      );
    }
    erase(project);
  }

  /** The other services are not told, and keep what the project owns. */
  function erase(project: Project): void {
    projects.delete(project);
    deleteWhere(keystone.grants, "targetId", project.id);
    deleteWhere(keystone.storedCredentials, "project_id", project.id);
    deleteWhere(keystone.limits, "project_id", project.id);
    for (const user of keystone.users.where("default_project_id", project.id)) {
      keystone.users.update(user, { default_project_id: null });
    }
  }

  function listed({ query }: Call): Project[] {
    const tags = query.get("tags")?.split(",") ?? [];
    const candidates = query.has("is_domain") ? projects.all() : projects.where("is_domain", false);
    return candidates.filter((project) => tags.every((tag) => project.tags.includes(tag)));
  }

  function listProjectsOf(call: Call, id: string): Reply {
    authorize(call, "list_user_projects", call.caller.userId === id);
    const user = get(keystone.users, "user", id);
    const views = projects
      .all()
      .filter(
        (project) => keystone.rolesOf({ user, scope: { kind: "project", project }, credential: undefined }).length,
      )
      .map((project) => linked(keystone, "project", flat(project)));
    return listReply(call, "project", views, ["domain_id", "enabled", "name"]);
  }

  const domainView = (domain: Project) =>
    linked(keystone, "domain", omit(flat(domain), "domain_id", "parent_id", "is_domain"));

  return {
    ...collectionRoutes(keystone, {
      noun: "project",
      table: projects,
      filters: ["domain_id", "enabled", "name", "parent_id", "is_domain"],
      view: flat,
      isOpen: ({ caller }, project) => project?.id === caller.projectId,
      listed,
      create,
      update,
      remove,
    }),
    "GET /domains": (call) => {
      authorize(call, "list_domains");
      return listReply(call, "domain", keystone.domains().map(domainView), ["name", "enabled"]);
    },
    "GET /domains/:id": (call) => {
      const id = call.param("id");
      authorize(call, "get_domain", projects.get(call.caller.projectId)?.domain_id === id);
      return ok({ domain: domainView(getDomain(keystone, id)) });
    },
    "GET /auth/projects": (call) => listProjectsOf(call, call.caller.userId),
    "GET /users/:id/projects": (call) => listProjectsOf(call, call.param("id")),
  };
}
