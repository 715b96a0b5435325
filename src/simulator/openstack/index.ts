import { Hono } from "hono";
import type { Clock } from "../core/clock.ts";
import type { LoggedRequest } from "../core/request-log.ts";
import { requestedVersion } from "./api/microversion.ts";
import { type Service, serve } from "./api/service.ts";
import { computeService } from "./compute/index.ts";
import { Nova } from "./compute/state.ts";
import { containerInfraServices } from "./container-infra/index.ts";
import { databaseServices } from "./database/index.ts";
import { dnsServices } from "./dns/index.ts";
import { enlist } from "./identity/catalog.ts";
import {
  ADMIN_PROJECT,
  ADMIN_USER,
  DEMO_PROJECT,
  DEMO_USER,
  DOMAIN,
  type Named,
  PASSWORD,
} from "./identity/directory.ts";
import { identityService } from "./identity/index.ts";
import { Keystone } from "./identity/state.ts";
import { imageService } from "./image/index.ts";
import { Glance } from "./image/state.ts";
import { Barbican, keyManagerService } from "./key-manager/index.ts";
import { loadBalancerService } from "./load-balancer/index.ts";
import { Octavia } from "./load-balancer/state.ts";
import { networkService } from "./network/index.ts";
import { Neutron } from "./network/state.ts";
import { objectStoreServices } from "./object-store/index.ts";
import { orchestrationServices } from "./orchestration/index.ts";
import type { Region } from "./region.ts";
import type { Settings } from "./settings.ts";
import { shareServices } from "./share/index.ts";
import { volumeService } from "./volume/index.ts";
import { Cinder } from "./volume/state.ts";
import { workflowServices } from "./workflow/index.ts";

export interface OpenStack {
  readonly env: Readonly<Record<string, string>>;
  readonly adminEnv: Readonly<Record<string, string>>;
  fetch(request: Request): Promise<Response>;
  /** The request's entry in the log. */
  describe(request: Request): Omit<LoggedRequest, "status">;
  expireTokens(): void;
}

/**
 * A seeded cloud at the URL. Keystone and the first region's services are folders of the root, such as
 * `/network`; the other regions are under `/regions/NAME`.
 */
export function createOpenStack(url: string, settings: Settings, clock: Clock): OpenStack {
  const app = new Hono({ strict: false });
  const keystone = new Keystone(`${url}/identity`);
  const names = new Set<string>();
  const hasProject = (id: string): boolean => keystone.projects.get(id) !== undefined;

  function publish(service: Service, folder: string, regions: readonly string[]): void {
    const root = `${folder}/${service.name}`;
    app.route(root, serve(service, keystone));
    names.add(service.name);
    for (const region of regions) enlist(keystone, service.catalog, region, url + root);
  }

  publish(identityService(keystone), "", settings.regions);
  for (const name of settings.regions) {
    const folder = name === settings.regions[0] ? "" : `/regions/${name}`;
    for (const service of regionalServices({ name, url: url + folder, settings, clock, hasProject })) {
      publish(service, folder, [name]);
    }
  }
  app.notFound(({ req, json }) => {
    const message = `The Freehold simulator does not support this call: ${req.method} ${req.path}`;
    return json({ error: { code: 501, title: "Not Implemented", message } }, 501);
  });

  const envOf = (user: Named, project: Named): Record<string, string> => ({
    OS_AUTH_URL: `${keystone.url}/v3`,
    OS_IDENTITY_API_VERSION: "3",
    OS_REGION_NAME: settings.regions[0],
    OS_USERNAME: user.name,
    OS_PASSWORD: PASSWORD,
    OS_PROJECT_NAME: project.name,
    OS_USER_DOMAIN_NAME: DOMAIN.name,
    OS_PROJECT_DOMAIN_NAME: DOMAIN.name,
  });

  return {
    env: envOf(DEMO_USER, DEMO_PROJECT),
    adminEnv: envOf(ADMIN_USER, ADMIN_PROJECT),
    fetch: async (request) => app.fetch(request),
    expireTokens() {
      for (const token of keystone.tokens.all()) keystone.tokens.delete(token);
    },
    describe({ url, method, headers }) {
      const { pathname, search } = new URL(url);
      const [, folder = ""] = pathname.replace(/^\/regions\/[^/]+/, "").split("/");
      const service = names.has(folder) ? folder : "unknown";
      const microversion = requestedVersion(headers, service);
      return { service, method, path: pathname + search, ...(microversion && { microversion }) };
    },
  };
}

function regionalServices(region: Region): Service[] {
  const neutron = new Neutron(region);
  const glance = new Glance(region);
  const cinder = new Cinder(region, glance);
  const nova = new Nova(neutron, cinder);
  const barbican = new Barbican(region);
  return [
    networkService(neutron),
    imageService(glance),
    volumeService(cinder),
    computeService(nova),
    loadBalancerService(new Octavia(neutron, barbican)),
    keyManagerService(barbican),
    ...objectStoreServices(region),
    ...containerInfraServices(nova),
    ...databaseServices(nova),
    ...dnsServices(region),
    ...orchestrationServices(region),
    ...shareServices(neutron),
    ...workflowServices(region),
  ];
}
