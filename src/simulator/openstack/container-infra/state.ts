import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { conflict, fail, notFound } from "../api/errors.ts";
import { timestamp, UUID } from "../api/values.ts";
import type { Nova } from "../compute/state.ts";
import type { Region } from "../region.ts";
import type { Authority } from "./certificates.ts";

export type Labels = Readonly<Record<string, string>>;

export type Row = Readonly<{
  /** `uuid` on the wire. */
  id: string;
  name: string;
  project_id: string;
  created_at: string;
  updated_at: string | null;
}>;

/** What a cluster takes from its template, unless it has its own. */
export type Inherited = Readonly<{
  flavor_id: string | null;
  master_flavor_id: string | null;
  docker_volume_size: number | null;
  fixed_network: string | null;
  fixed_subnet: string | null;
  floating_ip_enabled: boolean;
  master_lb_enabled: boolean;
  labels: Labels | null;
}>;

export type Template = Row &
  Inherited &
  Readonly<{
    coe: string;
    image_id: string;
    cluster_distro: string | null;
    server_type: string;
    keypair_id: string | null;
    external_network_id: string | null;
    network_driver: string | null;
    volume_driver: string | null;
    docker_storage_driver: string | null;
    public: boolean;
    hidden: boolean;
  }>;

type Progress = Readonly<{ status: string; status_reason: string | null; stack_id: string | null }>;

export type Cluster = Row &
  Inherited &
  Progress &
  Readonly<{
    user_id: string;
    cluster_template_id: string;
    keypair: string | null;
    create_timeout: number | null;
    discovery_url: string | null;
    api_address: string | null;
    coe_version: string | null;
  }>;

export type NodeGroup = Row &
  Progress &
  Readonly<{
    cluster_id: string;
    role: string;
    is_default: boolean;
    flavor_id: string | null;
    image_id: string;
    docker_volume_size: number | null;
    labels: Labels | null;
    node_count: number;
    min_node_count: number;
    max_node_count: number | null;
    node_addresses: readonly string[];
  }>;

/** Such as `2025-04-02T10:00:00+00:00`. */
export const now = (): string => timestamp().replace("Z", "+00:00");

export function revise<R extends Row>(table: Table<R>, row: R, changes: Partial<R>): R {
  return table.update(row, { ...changes, updated_at: now() });
}

/** One region's Magnum. Every object is found by its id or its name. */
export class Magnum {
  readonly region: Region;
  readonly nova: Nova;
  readonly templates: Table<Template> = new Table();
  readonly clusters: Table<Cluster> = new Table();
  readonly nodeGroups: Table<NodeGroup> = new Table();
  readonly authorities: WeakMap<Cluster, Authority> = new WeakMap();

  constructor(nova: Nova) {
    this.nova = nova;
    this.region = nova.region;
  }

  visibleTemplates(caller: Caller): Template[] {
    return this.templates.all().filter((template) => template.public || owns(caller, template.project_id));
  }

  findTemplate(ident: string, caller: Caller): Template {
    return only(this.visibleTemplates(caller), ident, "ClusterTemplate");
  }

  visibleClusters(caller: Caller): Cluster[] {
    return this.clusters.all().filter((cluster) => owns(caller, cluster.project_id));
  }

  /** A cluster is loaded with its template, and so is not found without it. */
  findCluster(ident: string, caller: Caller): Cluster {
    const cluster = only(this.visibleClusters(caller), ident, "Cluster");
    this.findTemplate(cluster.cluster_template_id, caller);
    return cluster;
  }

  groupsOf(cluster: Cluster): NodeGroup[] {
    return this.nodeGroups.where("cluster_id", cluster.id);
  }

  findGroup(cluster: Cluster, ident: string): NodeGroup {
    return only(this.groupsOf(cluster), ident, "Nodegroup");
  }
}

function only<R extends Row>(rows: readonly R[], ident: string, noun: string): R {
  const [row, second] = rows.filter(({ id, name }) => (UUID.test(ident) ? id : name) === ident);
  if (second) throw conflict(`Multiple ${noun}s exist with same name. Please use the ${noun} uuid instead.`);
  return row ?? fail(notFound(`${noun} ${ident} could not be found.`));
}
