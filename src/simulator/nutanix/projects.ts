import type { Router } from "./api/router.ts";
import { showReference } from "./api/shapes.ts";
import { serveV3 } from "./api/v3.ts";
import type { Prism } from "./prism.ts";

export function serveProjects(api: Router, prism: Prism): void {
  serveV3(api, prism, {
    path: "projects",
    rows: prism.projects,
    show({ name, description }) {
      const resources = {
        cluster_reference_list: prism.clusters.all().map((cluster) => showReference("cluster", cluster)),
        subnet_reference_list: [],
        user_reference_list: [],
      };
      const spec = { name, description, resources };
      return { spec, status: { ...spec, resources: { ...resources, is_default: true } } };
    },
  });
}
