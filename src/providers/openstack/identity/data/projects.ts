import { bool, fromWire, set, string } from "../../../../sdk/index.ts";
import type { Cloud } from "../../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { isRefusal, onlyMatch } from "../../errors.ts";
import { without } from "../../managed.ts";
import { criteriaOf, filter, id, idList, matchesName, name_regex, reportIds } from "../../search.ts";
import { type Project, projects, projectsOf } from "../api.ts";
import { description, domain_id, findAll, matches, name, type Wanted } from "./search.ts";

const schema = {
  id,
  project_id: filter(string("The id. With it, `enabled` and `is_domain` are only reported.")).wire("id"),
  name,
  domain_id,
  parent_id: filter(string("The project or domain above it.")),
  enabled: filter(bool("Whether it is enabled. Only enabled ones are found unless this is `false`.")),
  is_domain: filter(bool("Whether it is a domain. Domains are found only if this is `true`.")),
  description,
  tags: set(string(), "Its tags.").computed(),
};

export const projectData: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_project_v3",
  description: "Finds one project or domain. A user who may not list projects searches those where it has a role.",
  schema,
  async read(cloud, { config }) {
    const { project_id, name, domain_id, parent_id } = config;
    const wanted = { name, domain_id, parent_id };
    const found = project_id
      ? (await withId(cloud, project_id)).filter((project) => matches(project, wanted))
      : await search(cloud, { ...wanted, enabled: config.enabled ?? true, is_domain: config.is_domain ?? false });
    return fromWire(schema, onlyMatch(found, projects.noun, criteriaOf(config)));
  },
});

export const projectIds: OpenStackDataSource = openstackDataSource({
  type: "openstack_identity_project_ids_v3",
  description: "Lists the ids of projects. A user who may not list projects searches those where it has a role.",
  conflicts: [["name", "name_regex"]],
  schema: {
    ...idList,
    name: string("The name.").optional(),
    name_regex,
    domain_id,
    parent_id: string("The project or domain above them.").optional(),
    enabled: bool("Whether to list the enabled or the disabled ones.").default(true),
    is_domain: bool("Whether to list domains in place of projects.").default(false),
    tags: set(string(), "Tags that each must have.").optional(),
    description: string("Always empty.").computed(),
  },
  async read(cloud, { config }) {
    const { name, domain_id, parent_id, enabled, is_domain, tags } = config;
    const found = await search(cloud, { name, domain_id, parent_id, enabled, is_domain }, tags ?? []);
    return reportIds(found.filter((project) => matchesName(config.name_regex, project)));
  },
});

async function search(cloud: Cloud, wanted: Wanted, tags: readonly string[] = []): Promise<Project[]> {
  const found = await findAll(cloud, projects, wanted, { tags: tags.join(",") || null }).catch(async (error: unknown) =>
    (await ownProjectsAfter(cloud, error)).filter((project) => matches(project, wanted)),
  );
  return found.filter((project) => without(tags, project.tags).length === 0);
}

async function withId(cloud: Cloud, id: string): Promise<Project[]> {
  try {
    return [await cloud.get(projects, id)];
  } catch (error) {
    const own = (await ownProjectsAfter(cloud, error)).filter((project) => project.id === id);
    if (own.length === 0) throw error;
    return own;
  }
}

async function ownProjectsAfter(cloud: Cloud, error: unknown): Promise<Project[]> {
  if (!isRefusal(error, 403)) throw error;
  return cloud.list(projectsOf((await cloud.identity()).user.id));
}
