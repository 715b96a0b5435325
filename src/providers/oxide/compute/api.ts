import type { Kind, Named } from "../client/index.ts";
import type { Timed } from "../fields.ts";
import type { IpVersion } from "../networks.ts";

export const GIB: number = 2 ** 30;

export interface Instance extends Named, Timed {
  readonly project_id?: string;
  readonly description?: string;
  readonly hostname?: string;
  readonly ncpus?: number;
  readonly memory?: number;
  readonly run_state?: string;
  readonly boot_disk_id?: string | null;
  readonly auto_restart_policy?: string | null;
  readonly cpu_platform?: string | null;
  readonly enable_jumbo_frames?: boolean;
}

export const instances: Kind<Instance> = { noun: "instance", path: ["instances"], listed: { by: "project" } };

export interface Disk extends Named, Timed {
  readonly project_id?: string;
  readonly description?: string;
  readonly size?: number;
  readonly block_size?: number;
  readonly disk_type?: string;
  readonly device_path?: string;
  readonly read_only?: boolean;
  readonly image_id?: string | null;
  readonly snapshot_id?: string | null;
  readonly state?: { readonly state: string; readonly instance?: string };
}

export const disks: Kind<Disk> = {
  noun: "disk",
  path: ["disks"],
  listed: { by: "project", holderOf: ({ state }) => state?.instance },
};

export const IP_VERSIONS: readonly IpVersion[] = ["v4", "v6"];

export interface Stack {
  readonly ip: string;
  readonly transit_ips?: readonly string[];
}

export interface NetworkInterface extends Named, Timed {
  readonly description?: string;
  readonly instance_id?: string;
  readonly vpc_id?: string;
  readonly subnet_id?: string;
  readonly mac?: string;
  readonly primary?: boolean;
  readonly ip_stack?:
    | { readonly type: IpVersion; readonly value: Stack }
    | { readonly type: "dual_stack"; readonly value: Readonly<Record<IpVersion, Stack>> };
}

export const networkInterfaces: Kind<NetworkInterface> = { noun: "network interface", path: ["network-interfaces"] };

export interface ExternalIp {
  readonly kind: string;
  readonly ip: string;
  readonly ip_pool_id?: string;
  /** Only a floating IP has one. */
  readonly id?: string;
}

/** A collection below an instance's path. */
export function partsOf<T = Named>(instanceId: string, segment: string, noun: string): Kind<T> {
  return { noun, path: [...instances.path, instanceId, segment] };
}

/** Sizes of memory and of disks are given in bytes, but come in whole GiB. */
export function isWholeGib(bytes: number): string | undefined {
  return bytes >= GIB && bytes % GIB === 0 ? undefined : `must be a whole number of GiB, in bytes: 1 GiB is ${GIB}`;
}
