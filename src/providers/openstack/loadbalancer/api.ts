import type { ByMarker, Cloud, Kind } from "../client/index.ts";

export interface Reference {
  readonly id: string;
}

export interface OctaviaObject extends Reference {
  readonly project_id?: string;
  readonly provisioning_status?: string;
  readonly tags?: readonly string[];
}

export interface LoadBalancer extends OctaviaObject {
  readonly provider?: string;
  readonly vip_address?: string | null;
  readonly vip_port_id?: string | null;
  readonly additional_vips?: readonly { readonly ip_address?: string }[];
  readonly listeners?: readonly Reference[];
  readonly pools?: readonly Reference[];
}

/** A listener or a pool. */
export interface Attached extends OctaviaObject {
  readonly loadbalancers?: readonly Reference[];
}

export interface Listener extends Attached {
  readonly protocol?: string;
  readonly protocol_port?: number;
  readonly default_pool_id?: string | null;
  readonly l7policies?: readonly Reference[];
}

export interface Pool extends Attached {
  readonly listeners?: readonly Reference[];
  readonly members?: readonly Reference[];
  readonly healthmonitor_id?: string | null;
  readonly session_persistence?: { readonly type?: string; readonly cookie_name?: string | null } | null;
}

export interface Member extends OctaviaObject {
  readonly name?: string | null;
  readonly address?: string;
  readonly protocol_port?: number;
  readonly subnet_id?: string | null;
}

export interface Monitor extends OctaviaObject {
  readonly type?: string;
  readonly pools?: readonly Reference[];
  readonly http_version?: number | string | null;
}

export interface L7Policy extends OctaviaObject {
  readonly listener_id?: string;
  readonly action?: string;
  readonly redirect_pool_id?: string | null;
  readonly position?: number;
  readonly rules?: readonly Reference[];
}

export interface L7Rule extends OctaviaObject {
  readonly type?: string;
}

const inDescription: ByMarker = { by: "marker", field: "description" };
const inTags: ByMarker = { by: "marker", field: "tags", microversion: "2.5" };

/** `marker` is for the objects that have no natural key. */
function collection<T extends OctaviaObject>(
  noun: string,
  singular: string,
  path: readonly string[],
  marker?: ByMarker,
): Kind<T> {
  const plural = path.at(-1) ?? "";
  const listed = { isWhole: isLive };
  return { service: "load-balancer", noun, singular, plural, path: ["lbaas", ...path], proof: marker, listed };
}

/** One kind for each parent, since `cloud.keep` knows a kind by its identity. */
function nested<T>(kindIn: (parentId: string) => Kind<T>): (parentId: string) => Kind<T> {
  const kinds = new Map<string, Kind<T>>();
  return (parentId) => {
    const kind = kinds.get(parentId) ?? kindIn(parentId);
    kinds.set(parentId, kind);
    return kind;
  };
}

export const loadBalancers: Kind<LoadBalancer> = collection(
  "load balancer",
  "loadbalancer",
  ["loadbalancers"],
  inDescription,
);
export const listeners: Kind<Listener> = collection("listener", "listener", ["listeners"]);
export const pools: Kind<Pool> = collection("pool", "pool", ["pools"], inDescription);
export const monitors: Kind<Monitor> = collection("monitor", "healthmonitor", ["healthmonitors"]);
export const l7Policies: Kind<L7Policy> = collection("L7 policy", "l7policy", ["l7policies"], inDescription);

export const membersOf: (poolId: string) => Kind<Member> = nested((id) =>
  collection("member", "member", ["pools", id, "members"]),
);

export const rulesOf: (policyId: string) => Kind<L7Rule> = nested((id) =>
  collection("L7 rule", "rule", ["l7policies", id, "rules"], inTags),
);

export interface Named extends Reference {
  readonly name?: string;
}

export const flavors: Kind<Named> = collection("load balancer flavor", "flavor", ["flavors"]);
/** A profile has no field for a marker, and its name need not be unique, so nothing can prove whose it is. */
export const flavorProfiles: Kind<Named> = collection("flavor profile", "flavorprofile", ["flavorprofiles"]);

/** Octavia keeps the rows of deleted objects for a while, and some releases show them. */
export function isLive({ provisioning_status }: OctaviaObject): boolean {
  return provisioning_status !== "DELETED";
}

export async function findLive<T extends OctaviaObject>(
  cloud: Cloud,
  kind: Kind<T>,
  id: string,
): Promise<T | undefined> {
  const object = await cloud.find(kind, id);
  return object && isLive(object) ? object : undefined;
}

/** Reads each of these that is still there. */
export async function findEachLive<T extends OctaviaObject>(
  cloud: Cloud,
  kind: Kind<T>,
  ids: readonly string[],
): Promise<T[]> {
  const found = await Promise.all(ids.map((id) => findLive(cloud, kind, id)));
  return found.filter((object) => object !== undefined);
}
