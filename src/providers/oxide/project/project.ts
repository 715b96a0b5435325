import type { Kind, Named } from "../client/index.ts";
import { disks, instances } from "../compute/api.ts";
import {
  listDataSource,
  namedDataSource,
  namedResource,
  type OxideDataSource,
  type OxideResource,
} from "../declare.ts";
import { description, name } from "../fields.ts";
import { vpcs } from "../vpc/api.ts";
import { contentsOf, isDefaultVpc, labels, refuseToDelete, removeVpc } from "../vpc/defaults.ts";
import {
  affinityGroups,
  antiAffinityGroups,
  externalSubnets,
  floatingIps,
  images,
  projects,
  snapshots,
} from "./api.ts";

/** What blocks a project's deletion, besides VPCs. */
const CONTENTS: readonly Kind<Named>[] = [
  instances,
  disks,
  snapshots,
  images,
  floatingIps,
  externalSubnets,
  affinityGroups,
  antiAffinityGroups,
];

export const projectResource: OxideResource = namedResource({
  type: "oxide_project",
  description: "A container for instances, disks and networks. The rack gives it a VPC named `default`.",
  kind: projects,
  schema: { name, description },
  async delete(rack, { state }) {
    const project = await rack.find(projects, state.id);
    if (!project) return;
    const query = { project: project.id };
    const networks = await contentsOf(rack, vpcs, query);
    // Checked first, so that a project which must stay does not lose its default VPC.
    const contents = await Promise.all([
      ...CONTENTS.map(async (kind) => labels(kind.noun, await contentsOf(rack, kind, query))),
      ...networks.map(async (vpc) => ((await isDefaultVpc(rack, vpc, project)) ? [] : labels(vpcs.noun, [vpc]))),
    ]);
    refuseToDelete("project", contents.flat());
    for (const vpc of networks) await removeVpc(rack, vpc);
    await rack.remove(projects, project.id);
  },
});

export const projectData: OxideDataSource = namedDataSource({
  type: "oxide_project",
  description: "Finds a project by its name.",
  kind: projects,
  schema: {},
});

export const projectsData: OxideDataSource = listDataSource({
  type: "oxide_projects",
  description: "Lists the silo's projects.",
  kind: projects,
  schema: {},
  attribute: "projects",
  sortBy: "name_descending",
});
