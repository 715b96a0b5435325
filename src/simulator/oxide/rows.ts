import type { Named } from "./api/collection.ts";
import type { IpVersion } from "./api/shapes.ts";

// Each row is the object as the API shows it, but for `internal`.

export interface InProject extends Named {
  project_id: string;
}

export interface InVpc extends Named {
  vpc_id: string;
}

export interface SshKey extends Named {
  silo_user_id: string;
  public_key: string;
}

export type DiskState =
  { state: "detached" | "import_ready" | "importing_from_bulk_writes" } | { state: "attached"; instance: string };

export interface Disk extends InProject {
  size: number;
  block_size: number;
  state: DiskState;
  device_path: string;
  disk_type: "distributed" | "local";
  read_only: boolean;
  image_id: string | null;
  snapshot_id: string | null;
}

export interface Snapshot extends InProject {
  disk_id: string;
  size: number;
  state: "ready";
  internal: { blockSize: number };
}

export interface Image extends Named {
  /** Null for an image of the whole silo. */
  project_id: string | null;
  os: string;
  version: string;
  digest: null;
  block_size: number;
  size: number;
}

export type RunState = "starting" | "running" | "stopping" | "stopped" | "rebooting";

export interface Instance extends InProject {
  hostname: string;
  ncpus: number;
  memory: number;
  boot_disk_id: string | null;
  cpu_platform: string | null;
  enable_jumbo_frames: boolean;
  auto_restart_enabled: boolean;
  auto_restart_policy: string | null;
  auto_restart_cooldown_expiration: null;
  time_last_auto_restarted: null;
  run_state: RunState;
  time_run_state_updated: string;
  internal: {
    /** By slot. */
    disks: Map<number, Disk>;
    sshKeys: SshKey[];
  };
}

export interface Group extends InProject {
  policy: string;
  failure_domain: string;
  internal: { members: Set<Instance> };
}

export interface PrivateIp {
  ip: string;
  transit_ips: string[];
}

export type IpStack =
  { type: IpVersion; value: PrivateIp } | { type: "dual_stack"; value: Record<IpVersion, PrivateIp> };

export interface NetworkInterface extends InVpc {
  instance_id: string;
  subnet_id: string;
  mac: string;
  primary: boolean;
  ip_stack: IpStack;
}

export interface FloatingIp extends InProject {
  ip: string;
  ip_pool_id: string;
  instance_id: string | null;
}

/** An external address that lives and dies with its instance. */
export interface InstanceIp {
  readonly id: string;
  instance_id: string;
  shown: { ip: string; ip_pool_id: string } & (
    | { kind: "ephemeral" }
    | { kind: "snat"; first_port: number; last_port: number }
  );
}

export interface ExternalSubnet extends InProject {
  subnet: string;
  subnet_pool_id: string;
  subnet_pool_member_id: string;
  instance_id: string | null;
}

export interface Vpc extends InProject {
  dns_name: string;
  ipv6_prefix: string;
  system_router_id: string;
  internal: { rules: InVpc[] };
}

export interface Subnet extends InVpc {
  ipv4_block: string;
  ipv6_block: string;
  custom_router_id: string | null;
}

export interface VpcRouter extends InVpc {
  kind: "system" | "custom";
}

/** A route's target or destination. */
export interface Hop {
  type: string;
  value?: string;
}

export interface Route extends Named {
  vpc_router_id: string;
  kind: "default" | "vpc_subnet" | "custom";
  target: Hop;
  destination: Hop;
}

export interface GatewayPool extends Named {
  internet_gateway_id: string;
  ip_pool_id: string;
}

export interface GatewayAddress extends Named {
  internet_gateway_id: string;
  address: string;
}

export interface Pool extends Named {
  ip_version: IpVersion;
  /** Whether it is the default, by the id of each linked silo. */
  internal: { links: Map<string, boolean> };
}

export interface IpPool extends Pool {
  pool_type: "unicast" | "multicast";
  assignment: "silos" | "system_services";
}

export interface IpPoolRange {
  readonly id: string;
  ip_pool_id: string;
  range: { first: string; last: string };
  time_created: string;
}

export interface SubnetPoolMember {
  readonly id: string;
  subnet_pool_id: string;
  subnet: string;
  min_prefix_length: number;
  max_prefix_length: number;
  time_created: string;
}

export interface Quotas {
  cpus: number;
  memory: number;
  storage: number;
}

export interface Silo extends Named {
  discoverable: boolean;
  identity_mode: string;
  admin_group_name: string | null;
  mapped_fleet_roles: Record<string, string[]>;
  internal: { quotas: Quotas };
}

export interface SamlProvider extends Named {
  acs_url: string;
  idp_entity_id: string;
  slo_url: string;
  sp_client_id: string;
  technical_contact_email: string;
  group_attribute_name: string | null;
  public_cert: string | null;
  silo_id: string;
}

export interface AddressLot extends Named {
  kind: string;
  internal: { blocks: { id: string; first_address: string; last_address: string }[] };
}
