import type { Named } from "./api/collection.ts";
import { invalidRequest } from "./api/errors.ts";
import type { Router } from "./api/router.ts";
import { type Identity, identity, identityUpdate } from "./api/shapes.ts";
import { createVpc } from "./network/vpcs.ts";
import type { Rack } from "./rack.ts";

export function createProject(rack: Rack, fields: Identity): Named {
  const project = rack.projects.create(fields);
  createVpc(rack, project.id, { name: "default", description: "Default VPC", dns_name: "default" });
  return project;
}

export function serveProjects(api: Router, rack: Rack): void {
  const { projects } = rack;
  const contents = {
    "an instance": rack.instances,
    "a disk": rack.disks,
    "a floating ip": rack.floatingIps,
    "an external subnet": rack.externalSubnets,
    "a project image": rack.images,
    "a snapshot": rack.snapshots,
    "a vpc": rack.vpcs,
    "an affinity group": rack.affinityGroups,
    "an anti affinity group": rack.antiAffinityGroups,
  };

  projects.serveReads(api, "projects");
  api.post("projects", 201, (call) => createProject(rack, call.body(identity)));
  api.put("projects/:id", (call) => projects.modify(projects.at(call), call.body(identityUpdate)));
  api.delete("projects/:id", (call) => {
    const project = projects.at(call);
    for (const [what, collection] of Object.entries(contents)) {
      const [child] = collection.in(project.id);
      if (child) throw invalidRequest(`project to be deleted contains ${what}: ${child.name}`);
    }
    projects.delete(project);
  });
}
