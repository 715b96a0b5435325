import {
  type Creation,
  type DataSource,
  type DataSourceDefinition,
  dataSource,
  type EphemeralResource,
  type ListResource,
  type Planning,
  type Resource,
  type ResourceDefinition,
  resource,
  type Schema,
  string,
  type Update,
} from "../../sdk/index.ts";
import type { Cloud } from "./client/index.ts";
import { withDefaultTags } from "./default-tags.ts";
import { withQuotaUsage } from "./quotas/usage.ts";

export type OpenStackResource = Resource<Cloud>;
export type OpenStackDataSource = DataSource<Cloud>;
export type OpenStackEphemeral = EphemeralResource<Cloud>;

/** The types of one folder. */
export interface Types {
  readonly resources: readonly OpenStackResource[];
  readonly dataSources: readonly OpenStackDataSource[];
  readonly ephemeralResources?: readonly OpenStackEphemeral[];
  readonly listResources?: readonly ListResource<Cloud>[];
}

const region = (description: string) => string(description).optional().computed();
const regional = { region: region("The region. The provider's, unless set. A change replaces the object.") };
const shared = {
  region: region("The region through which to reach it. The provider's, unless set. A change keeps the object."),
};

export interface OpenStackDefinition<S extends Schema> extends ResourceDefinition<Cloud, S> {
  /** All regions share the object, so `region` only picks the endpoint, and its change must not replace it. */
  readonly global?: boolean;
}

/**
 * Declares a resource type, adding `region`, `timeouts`, an identity and the provider's default tags.
 * One that the incumbent never had sets `legacy: false`.
 */
export function openstackResource<S extends Schema>({
  global,
  ...declared
}: OpenStackDefinition<S>): OpenStackResource {
  const definition = withDefaultTags({ legacy: true, ...declared });
  const { schema, timeouts, plan, create, read, update } = definition;
  return resource<Cloud, S>({
    // Without `importId` it stays out of state, where it would break `terraform show` under the incumbent.
    identity: { scope: ["region"] },
    ...definition,
    schema: { ...schema, ...(global ? shared : regional) },
    timeouts: { create: "10m", update: "10m", delete: "10m", ...timeouts },
    plan(planning) {
      if (!global) planRegion(planning as unknown as Planning<typeof regional>);
      plan?.(planning);
    },
    create: (cloud, creation) => write(cloud, creation, create),
    update: update && ((cloud, change) => write(cloud, change, apartFromRegion(update))),
    async read(cloud, reading) {
      const report = await read(cloud, reading);
      return report && { ...report, region: cloud.region };
    },
  });
}

/** Runs a create or an update, with what follows every one. */
async function write<Change extends Pick<Creation<Schema>, "signal" | "warn"> & { readonly values: object }>(
  cloud: Cloud,
  change: Change,
  handler: (cloud: Cloud, change: Change) => Promise<void>,
): Promise<void> {
  try {
    await handler(cloud, change);
  } catch (error) {
    throw await withQuotaUsage(cloud, error, change);
  } finally {
    await cloud.finish(change.warn);
  }
}

/** State from a provider without a region has none. Naming the region later moves nothing. */
function planRegion({ prior, replace }: Planning<typeof regional>): void {
  if (prior?.region) replace("region");
}

/** A region that changes in place is only recorded, once the read that follows has found the object there. */
function apartFromRegion<S extends Schema>(
  update: (cloud: Cloud, change: Update<S>) => Promise<void>,
): (cloud: Cloud, change: Update<S>) => Promise<void> {
  return async (cloud, change) => {
    const changed = new Set([...change.changed].filter((name) => name !== "region"));
    if (changed.size > 0) await update(cloud, { ...change, changed });
  };
}

/** Declares a data source, adding `region`. One that the incumbent never had sets `legacy: false`. */
export function openstackDataSource<S extends Schema>(definition: DataSourceDefinition<Cloud, S>): OpenStackDataSource {
  return dataSource<Cloud, S>({
    legacy: true,
    ...definition,
    schema: { ...definition.schema, region: region("The region. The provider's, unless set.") },
    read: async (cloud, lookup) => ({ ...(await definition.read(cloud, lookup)), region: cloud.region }),
  });
}
