import type { Cloud, Kind } from "../client/index.ts";

export interface Reference {
  readonly id: string;
}

export interface OctaviaObject extends Reference {
  readonly project_id?: string;
  readonly provisioning_status?: string;
  readonly tags?: readonly string[];
}

export interface LoadBalancer extends OctaviaObject {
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
  readonly address?: string;
  readonly protocol_port?: number;
  readonly subnet_id?: string | null;
}

export interface Monitor extends OctaviaObject {
  readonly pools?: readonly Reference[];
  readonly http_version?: number | string | null;
}

export interface L7Policy extends OctaviaObject {
  readonly listener_id?: string;
  readonly redirect_pool_id?: string | null;
  readonly position?: number;
  readonly rules?: readonly Reference[];
}

function collection<T>(noun: string, singular: string, plural: string, parent: readonly string[] = []): Kind<T> {
  return { service: "load-balancer", noun, singular, plural, path: ["lbaas", ...parent, plural] };
}

export const loadBalancers: Kind<LoadBalancer> = collection("load balancer", "loadbalancer", "loadbalancers");
export const listeners: Kind<Listener> = collection("listener", "listener", "listeners");
export const pools: Kind<Pool> = collection("pool", "pool", "pools");
export const monitors: Kind<Monitor> = collection("monitor", "healthmonitor", "healthmonitors");
export const l7Policies: Kind<L7Policy> = collection("L7 policy", "l7policy", "l7policies");

export function membersOf(poolId: string): Kind<Member> {
  return collection("member", "member", "members", ["pools", poolId]);
}

export function rulesOf(policyId: string): Kind<OctaviaObject> {
  return collection("L7 rule", "rule", "rules", ["l7policies", policyId]);
}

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

/** The id of the load balancer that a listener or pool is part of, or `undefined` if that part is gone. */
export async function loadBalancerOf(cloud: Cloud, kind: Kind<Attached>, id: string): Promise<string | undefined> {
  const object = await findLive(cloud, kind, id);
  if (!object) return undefined;
  const [owner] = object.loadbalancers ?? [];
  if (!owner) throw new Error(`Octavia does not say which load balancer ${kind.noun} ${id} is part of.`);
  return owner.id;
}
