// What a type does on a cloud that no longer serves its API.
import { UNKNOWN } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";

export interface RetiredApi {
  readonly name: string;
  readonly extension: string;
  /** The first release of OpenStack without it. */
  readonly removedIn: string;
}

export const LBAAS: RetiredApi = { name: "LBaaS v1", extension: "lbaas", removedIn: "Newton" };
export const FWAAS: RetiredApi = { name: "FWaaS v1", extension: "fwaas", removedIn: "Stein" };

function explanation({ name, extension, removedIn }: RetiredApi, successor: string): string {
  return (
    `This cloud does not serve ${name}, which left OpenStack in ${removedIn}: Neutron lists no "${extension}" ` +
    `extension. Use ${successor}, and forget the old object with a \`removed\` block or \`state rm\`. ` +
    "Freehold's docs/openstack/migrating-from-v1.md has a worked migration."
  );
}

async function requireApi(cloud: Cloud, api: RetiredApi, successor: string): Promise<void> {
  if (!(await cloud.hasExtension(api.extension))) throw new Error(explanation(api, successor));
}

function described(description: string, { name }: RetiredApi, successor: string): string {
  return `${description} Only for clouds that still serve ${name}. Elsewhere use ${successor}.`;
}

export function retired(resource: OpenStackResource, api: RetiredApi, successor: string): OpenStackResource {
  const original = resource.definition;
  const definition: OpenStackResource["definition"] = {
    ...original,
    description: described(original.description, api, successor),

    async review(cloud, review) {
      // The engine plans again during the apply, when the region is known.
      if (review.config.region === UNKNOWN) return;
      await requireApi(cloud, api, successor);
      await original.review?.(cloud, review);
    },

    // OpenTofu refreshes an object before it forgets it, so a failing read would block a `removed` block.
    async read(cloud, reading) {
      if (await cloud.hasExtension(api.extension)) return original.read(cloud, reading);
      if (reading.imported) throw new Error(explanation(api, successor));
      reading.warn(`${original.type} cannot be refreshed, and stays in state as it is`, explanation(api, successor));
      return {};
    },

    async delete(cloud, deletion) {
      await requireApi(cloud, api, successor);
      await original.delete(cloud, deletion);
    },
  };
  return { ...resource, definition };
}

export function retiredData(source: OpenStackDataSource, api: RetiredApi, successor: string): OpenStackDataSource {
  const original = source.definition;
  const definition: OpenStackDataSource["definition"] = {
    ...original,
    description: described(original.description, api, successor),
    async read(cloud, lookup) {
      await requireApi(cloud, api, successor);
      return original.read(cloud, lookup);
    },
  };
  return { ...source, definition };
}
