import type { Clock } from "../core/clock.ts";
import type { SimulatedCloud } from "../core/cloud.ts";
import { PASSWORD, USER } from "./api/login.ts";
import { Router } from "./api/router.ts";
import { serveCategoryKeys } from "./categories/v3.ts";
import { serveCategories } from "./categories/v4.ts";
import { serveClusters } from "./clusters.ts";
import { serveHosts } from "./hosts.ts";
import { serveIdentifiers } from "./identifiers.ts";
import { NETWORKING } from "./networking/index.ts";
import { serveFailures } from "./policies/failures.ts";
import { serveLegacyPins } from "./policies/legacy-pins.ts";
import { servePolicies } from "./policies/policies.ts";
import { Prism } from "./prism.ts";
import { serveProjects } from "./projects.ts";
import { seed } from "./seed.ts";
import type { NutanixSettings } from "./settings.ts";
import { STORAGE } from "./storage/index.ts";
import { serveTasks } from "./tasks.ts";
import { serveV3Vms } from "./vms/v3.ts";
import { serveVms } from "./vms/v4.ts";
import { serveDevices } from "./vms/v4-devices.ts";

const PARTS = [
  serveTasks,
  serveIdentifiers,
  serveClusters,
  serveHosts,
  serveProjects,
  serveCategories,
  serveCategoryKeys,
  serveVms,
  serveDevices,
  serveV3Vms,
  servePolicies,
  serveLegacyPins,
  serveFailures,
  ...NETWORKING,
  ...STORAGE,
];

/** A freshly seeded Prism Central, whose one user is its administrator. */
export function createNutanix(url: string, settings: NutanixSettings, clock: Clock): SimulatedCloud {
  const prism = new Prism(settings, clock);
  seed(prism);
  const api = new Router(settings);
  for (const serve of PARTS) serve(api, prism);
  const { protocol, hostname, port } = new URL(url);
  const env = {
    NUTANIX_ENDPOINT: `${protocol}//${hostname}`,
    NUTANIX_PORT: port || "80",
    NUTANIX_USERNAME: USER.name,
    NUTANIX_PASSWORD: PASSWORD,
  };

  return {
    env,
    adminEnv: env,
    fetch: (request) => api.fetch(request),
    describe({ method, url }) {
      const { pathname, search } = new URL(url);
      return { service: pathname.startsWith("/api/") ? "nutanix" : "freehold", method, path: pathname + search };
    },
  };
}
