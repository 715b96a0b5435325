import { omit } from "../../core/json.ts";
import type { Routes } from "../api/call.ts";
import { type ApiError, badRequest, forbidden } from "../api/errors.ts";
import { nullable, oneOf, strictBoolean, string } from "../api/schema.ts";
import type { Service } from "../api/service.ts";
import { fixedHexId } from "../api/values.ts";
import { collectionRoutes, deleteWhere, flat, newId, readBody } from "./collection.ts";
import type { Endpoint } from "./rows.ts";
import type { Keystone } from "./state.ts";

const INTERFACES = ["public", "internal", "admin"];
const PROJECT_ID = /[%$]\((project|tenant)_id\)s/g;

const SERVICE_FIELDS = { type: string({ min: 1 }), enabled: strictBoolean };
const ENDPOINT_FIELDS = {
  service_id: string(),
  interface: oneOf(...INTERFACES),
  region_id: nullable(string()),
  region: nullable(string()),
  url: string({ max: 225, pattern: /^[a-zA-Z0-9+.-]+:.+/ }),
  enabled: strictBoolean,
};

/** Enters one of the simulator's own services, whose path may hold `{project_id}`. */
export function enlist(
  keystone: Keystone,
  { type, name, path }: Service["catalog"],
  region: string,
  root: string,
): void {
  const service_id = fixedHexId("service", type);
  if (!keystone.services.get(service_id))
    keystone.services.add({ id: service_id, type, enabled: true, extra: { name } });
  ensureRegion(keystone, region);
  const url = root + path.replace("{project_id}", "%(project_id)s");
  for (const face of INTERFACES) {
    const id = fixedHexId("endpoint", type, region, face);
    keystone.endpoints.add({ id, service_id, interface: face, region_id: region, url, enabled: true, extra: {} });
  }
}

function ensureRegion({ regions }: Keystone, id: string): void {
  if (!regions.get(id)) regions.add({ id, description: "", parent_region_id: null });
}

/** What a token shows. Without a project, the endpoints whose URL needs one are left out. */
export function catalog({ services, endpoints }: Keystone, projectId: string | undefined): object[] {
  return services.where("enabled", true).map(({ id, type, extra }) => ({
    id,
    type,
    name: extra.name ?? "",
    endpoints: endpoints
      .where("service_id", id)
      .filter(({ enabled, url }) => enabled && (projectId || !url.match(PROJECT_ID)))
      .map((endpoint) => ({
        ...omit(flat(endpoint), "service_id", "enabled"),
        region: endpoint.region_id,
        url: endpoint.url.replace(PROJECT_ID, projectId ?? ""),
      })),
  }));
}

export function expected(attribute: string, target: string): ApiError {
  return badRequest(
    `Expecting to find ${attribute} in ${target}. The server could not comply with the request since it is either malformed or otherwise incorrect. The client is assumed to be in error.`,
  );
}

export function catalogRoutes(keystone: Keystone): Routes {
  const { services, endpoints, regions } = keystone;

  /** `region`, the older name of `region_id`, makes the region if there is none. */
  function placed({ region, ...endpoint }: Endpoint & { region?: string | null }, regionId: unknown): Endpoint {
    if (region && !regionId) ensureRegion(keystone, region);
    const region_id = region && !regionId ? region : endpoint.region_id;
    if (region_id !== null && !regions.get(region_id)) throw expected("endpoint region_id", "region table");
    if (!services.get(endpoint.service_id)) throw expected("endpoint service_id", "service table");
    return { ...endpoint, region_id };
  }

  return {
    ...collectionRoutes(keystone, {
      noun: "service",
      table: services,
      filters: ["type", "name"],
      view: flat,
      create(call) {
        const input = readBody(call, "service", SERVICE_FIELDS, "type");
        return { id: newId(), enabled: true, ...input, extra: { name: "", ...input.extra } };
      },
      update(service, call) {
        const input = readBody(call, "service", SERVICE_FIELDS);
        services.update(service, { ...input, extra: { ...service.extra, ...input.extra } });
      },
      remove(service) {
        deleteWhere(endpoints, "service_id", service.id);
        services.delete(service);
      },
    }),
    ...collectionRoutes(keystone, {
      noun: "endpoint",
      table: endpoints,
      filters: ["interface", "service_id", "region_id"],
      view: (endpoint) => ({ ...flat(endpoint), region: endpoint.region_id }),
      create(call) {
        const input = readBody(call, "endpoint", ENDPOINT_FIELDS, "interface", "service_id", "url");
        return placed({ id: newId(), enabled: true, region_id: null, ...input }, input.region_id);
      },
      update(endpoint, call) {
        const input = readBody(call, "endpoint", ENDPOINT_FIELDS);
        const extra = { ...endpoint.extra, ...input.extra };
        endpoints.update(endpoint, placed({ ...endpoint, ...input, extra }, input.region_id));
      },
      remove: (endpoint) => endpoints.delete(endpoint),
    }),
    ...collectionRoutes(keystone, {
      noun: "region",
      table: regions,
      filters: ["parent_region_id"],
      view: (region) => region,
      isOpen: () => true,
      remove(region) {
        if (endpoints.count("region_id", region.id) > 0) {
          throw forbidden(
            `Unable to delete region ${region.id} because it or its child regions have associated endpoints.`,
          );
        }
        regions.delete(region);
      },
    }),
  };
}
