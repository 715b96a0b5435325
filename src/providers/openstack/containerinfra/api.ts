import type { Cloud, Fields, Kind, Need } from "../client/index.ts";

export type Labels = Readonly<Record<string, string>>;

interface Entity {
  readonly uuid: string;
  readonly name?: string | null;
  readonly created_at?: string | null;
  readonly updated_at?: string | null;
}

/** An object that a driver builds. */
export interface Built extends Entity {
  readonly status?: string | null;
  readonly status_reason?: string | null;
  readonly node_count?: number;
  readonly labels?: Labels | null;
  /** These three say how `labels` differs from the parent's. The last two hold the parent's values. */
  readonly labels_added?: Labels;
  readonly labels_overridden?: Labels;
  readonly labels_skipped?: Labels;
}

export interface Template extends Entity {
  readonly cluster_distro?: string | null;
}

/** Its `node_count` is that of all its node groups together. */
export interface Cluster extends Built {
  readonly cluster_template_id?: string;
  readonly api_address?: string | null;
  /** By node group, why it failed. */
  readonly faults?: Readonly<Record<string, string | null>>;
}

/** A list shows only the name, flavor, image, count, role, status and `is_default`. */
export interface NodeGroup extends Built {
  readonly role?: string;
  readonly is_default?: boolean;
  readonly flavor_id?: string | null;
  readonly image_id?: string | null;
  readonly min_node_count?: number;
  readonly max_node_count?: number | null;
}

const magnum = { service: "container-infra", idField: "uuid" } as const;

export const templates: Kind<Template> = {
  ...magnum,
  noun: "cluster template",
  path: ["clustertemplates"],
  plural: "clustertemplates",
  proof: { by: "id" },
};

export const clusters: Kind<Cluster> = {
  ...magnum,
  noun: "cluster",
  path: ["clusters"],
  plural: "clusters",
  // Magnum chooses the id, lets names repeat, and has no text that could be taken off again. It refuses any filter.
  proof: {
    by: "nothing",
    candidates: async (cloud, { name }) => (await cloud.list(clusters)).filter((found) => !name || found.name === name),
  },
};

export const NODE_GROUPS: Need = { microversion: "1.9", feature: "A node group" };

export function nodeGroupsOf(cluster: string): Kind<NodeGroup> {
  const kind: Kind<NodeGroup> = {
    ...magnum,
    noun: "node group",
    path: ["clusters", cluster, "nodegroups"],
    plural: "nodegroups",
    readWith: [NODE_GROUPS.microversion],
    proof: {
      by: "key",
      around: (cloud) => cloud.list(kind, { needs: [NODE_GROUPS] }),
      holds: (group, { name }) => group.name === name,
      isAsSent: (group, fields) =>
        !group.is_default &&
        (["node_count", "role", "flavor_id", "image_id"] as const).every(
          (name) => fields[name] === undefined || fields[name] === group[name],
        ),
    },
  };
  return kind;
}

export function needsOfCount(count: number): Need[] {
  return count === 0 ? [{ microversion: "1.10", feature: "node_count = 0" }] : [];
}

/** Sets fields with a JSON Patch, which may be sent twice. A null removes its field. */
export async function patch(
  cloud: Cloud,
  kind: Kind<unknown>,
  id: string,
  fields: Fields,
  needs: readonly Need[] = [],
): Promise<void> {
  const body = Object.entries(fields).map(([name, value]) =>
    value === null ? { op: "remove", path: `/${name}` } : { op: "replace", path: `/${name}`, value: patchValue(value) },
  );
  if (body.length === 0) return;
  await cloud.call(kind.service, { method: "PATCH", path: [...kind.path, id], body, needs, repeatable: true });
}

/** A patch holds only numbers and text. Magnum parses labels as a Python literal, which this JSON also is. */
function patchValue(value: unknown): unknown {
  return typeof value === "object" || typeof value === "boolean" ? JSON.stringify(value) : value;
}
