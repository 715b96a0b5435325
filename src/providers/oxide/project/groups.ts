import { string } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, name, output, parentName, projectId } from "../fields.ts";
import { affinityGroups, antiAffinityGroups, type Plain } from "./api.ts";

const failure_domain = output("What counts as one place: `sled`.");

export const affinityGroup: OxideResource = group(
  "oxide_affinity_group",
  affinityGroups,
  "Instances that should run on the same sled. Oxide's API marks affinity groups as experimental.",
);
export const antiAffinityGroup: OxideResource = group(
  "oxide_anti_affinity_group",
  antiAffinityGroups,
  "Instances that should run on different sleds.",
);

export const affinityGroupData: OxideDataSource = groupData("oxide_affinity_group", affinityGroups);
export const antiAffinityGroupData: OxideDataSource = groupData("oxide_anti_affinity_group", antiAffinityGroups);

function group(type: string, kind: Kind<Plain>, summary: string): OxideResource {
  return namedResource({
    type,
    description: summary,
    kind,
    schema: {
      project_id: projectId,
      name,
      description,
      policy: string("Whether a member that cannot be placed so starts anyway, or fails to.")
        .required()
        .oneOf("allow", "fail")
        .replaces(),
      failure_domain,
    },
    order: ({ project_id }) => ({ parent: { project: project_id }, body: { failure_domain: "sled" } }),
  });
}

function groupData(type: string, kind: Kind<Plain>): OxideDataSource {
  return namedDataSource({
    type,
    description: `Finds an ${kind.noun} by its name.`,
    kind,
    schema: {
      project_name: parentName("project"),
      project_id: output("The project that holds it."),
      policy: output("`allow` or `fail`: what happens to a member that cannot be placed."),
      failure_domain,
    },
    parent: ({ project_name }) => ({ project: project_name }),
  });
}
