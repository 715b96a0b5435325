import type { Cloud, Kind, Service } from "../client/index.ts";
import { services } from "../client/services.ts";

interface Owned {
  readonly project_id?: string;
  readonly tenant_id?: string;
}

/** One look at a project, in which each collection is listed once. */
export class Survey {
  readonly #lists = new Map<string, Promise<readonly unknown[]>>();
  readonly #made = new Map<unknown, Promise<unknown>>();

  private constructor(
    readonly cloud: Cloud,
    readonly projectId: string,
  ) {}

  static async of(cloud: Cloud): Promise<Survey> {
    const { project, catalog } = await cloud.identity();
    if (!project) throw new Error("The login has no project to look at. Set OS_PROJECT_NAME or OS_PROJECT_ID.");
    const regions = new Set(catalog.flatMap(({ endpoints }) => endpoints.flatMap(regionsOf)));
    if (cloud.region && !regions.has(cloud.region)) {
      throw new Error(`The cloud has no region ${JSON.stringify(cloud.region)}, only: ${[...regions].join(", ")}.`);
    }
    return new Survey(cloud, project.id);
  }

  /** Whether the region has a service, and Neutron an extension. */
  async offers(service: Service, extension?: string): Promise<boolean> {
    const { region } = this.cloud;
    const entries = (await this.cloud.identity()).catalog.filter(({ type }) => services[service].types.includes(type));
    const isListed = entries.some(({ endpoints }) => endpoints.some((at) => !region || regionsOf(at).includes(region)));
    return isListed && (!extension || this.cloud.hasExtension(extension));
  }

  /** The project's own objects. Lists also hold what others share, and for an administrator everything. */
  own<T extends object>(kind: Kind<T>): Promise<readonly T[]> {
    const key = `${kind.service} ${kind.path.join("/")}`;
    const list = this.#lists.get(key) ?? this.#list(kind);
    this.#lists.set(key, list);
    return list as Promise<readonly T[]>;
  }

  /** Works something out once, for all the listings that need it. */
  once<T>(make: (survey: Survey) => Promise<T>): Promise<T> {
    const made = this.#made.get(make) ?? make(this);
    this.#made.set(make, made);
    return made as Promise<T>;
  }

  async #list<T extends Owned>(kind: Kind<T>): Promise<T[]> {
    const { cloud, projectId } = this;
    // The parts of an object are its owner's, and their lists take no such filter.
    const isFiltered = (kind.service === "network" || kind.service === "load-balancer") && kind.path.length < 3;
    const all = await cloud.list(kind, isFiltered ? { query: { project_id: projectId } } : undefined);
    return all.filter(({ project_id, tenant_id }) => (project_id || tenant_id || projectId) === projectId);
  }
}

function regionsOf({ region, region_id }: { readonly region?: string; readonly region_id?: string }): string[] {
  return [region_id ?? [], region ?? []].flat();
}

/** Lists the parts of each object, one list at a time. */
export async function partsOf<T, U>(parents: readonly T[], list: (parent: T) => Promise<readonly U[]>): Promise<U[]> {
  const parts: (readonly U[])[] = [];
  for (const parent of parents) parts.push(await list(parent));
  return parts.flat();
}

export function byId<T extends { readonly id: string }>(
  objects: readonly T[],
): ReadonlyMap<string | null | undefined, T> {
  return new Map(objects.map((object) => [object.id, object]));
}

export function groupBy<T, K>(objects: readonly T[], keyOf: (object: T) => K): ReadonlyMap<K, readonly T[]> {
  const groups = new Map<K, T[]>();
  for (const object of objects) {
    const group = groups.get(keyOf(object)) ?? [];
    groups.set(keyOf(object), group);
    group.push(object);
  }
  return groups;
}
