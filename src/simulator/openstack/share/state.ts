import { randomUUID } from "node:crypto";
import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { type ApiError, fail, notFound } from "../api/errors.ts";
import { fixedUuid, preciseTimestamp } from "../api/values.ts";
import type { Neutron } from "../network/state.ts";
import type { Region } from "../region.ts";

export interface Owned {
  readonly id: string;
  readonly project_id: string;
  readonly created_at: string;
  readonly name: string | null;
  readonly description: string | null;
}

export interface ShareType {
  readonly id: string;
  readonly name: string;
  /** Whether its shares need a share network. */
  readonly hasServers: boolean;
}

export interface Share extends Owned {
  readonly status: string;
  readonly size: number;
  readonly share_proto: string;
  readonly is_public: boolean;
  readonly metadata: Readonly<Record<string, string>>;
  readonly snapshot_id: string | null;
  readonly share_network_id: string | null;
  readonly availability_zone: string | null;
  readonly type: ShareType;
  /** Empty until a back end has made it. */
  readonly paths: readonly string[];
}

export interface Snapshot extends Owned {
  readonly status: string;
  readonly size: number;
  readonly share: Share;
}

export interface AccessRule {
  readonly id: string;
  readonly share_id: string;
  readonly state: string;
  readonly access_type: string;
  readonly access_to: string;
  readonly access_level: string;
}

export interface ShareNetwork extends Owned {
  readonly status: string;
  readonly neutron_net_id: string | null;
  readonly neutron_subnet_id: string | null;
  /** These four are learnt when a share server starts. */
  readonly cidr: string | null;
  readonly ip_version: number | null;
  readonly network_type: string | null;
  readonly segmentation_id: number | null;
  readonly services: readonly SecurityService[];
  /** The changes of security service that the back ends have been asked about. */
  readonly checked: Set<string>;
}

export interface SecurityService extends Owned {
  readonly type: string;
  readonly server: string | null;
  readonly dns_ip: string | null;
  readonly domain: string | null;
  readonly ou: string | null;
  readonly user: string | null;
  readonly password: string | null;
}

export interface Message {
  readonly id: string;
  readonly project_id: string;
  readonly resource_id: string;
  readonly user_message: string;
}

export const SHARE_TYPES: readonly [ShareType, ShareType] = [
  { id: fixedUuid("share type", "default"), name: "default", hasServers: false },
  { id: fixedUuid("share type", "networked"), name: "networked", hasServers: true },
];

/** Most of Manila's controllers do not say what is missing. */
export function missing(): ApiError {
  return notFound("The resource could not be found.");
}

export function ownedBy(caller: Caller, given: { name?: string | null; description?: string | null }): Owned {
  const { name = null, description = null } = given;
  return { id: randomUUID(), project_id: caller.projectId, created_at: preciseTimestamp(), name, description };
}

export function findOwn<Row extends Owned>(rows: Table<Row>, id: string, caller: Caller, error = missing()): Row {
  const row = rows.get(id);
  return row && owns(caller, row.project_id) ? row : fail(error);
}

/** One region's shared file systems. */
export class Manila {
  readonly neutron: Neutron;
  readonly region: Region;
  readonly shares: Table<Share> = new Table();
  readonly snapshots: Table<Snapshot> = new Table();
  readonly rules: Table<AccessRule> = new Table();
  readonly networks: Table<ShareNetwork> = new Table();
  readonly securityServices: Table<SecurityService> = new Table();
  readonly messages: Table<Message> = new Table();

  constructor(neutron: Neutron) {
    this.neutron = neutron;
    this.region = neutron.region;
  }

  /** A share to read, which may be another project's public one. */
  visibleShare(id: string, caller: Caller): Share {
    const share = this.shares.get(id);
    return share?.is_public ? share : findOwn(this.shares, id, caller);
  }

  findNetwork(id: string, caller: Caller): ShareNetwork {
    return findOwn(this.networks, id, caller, notFound(`Share network ${id} could not be found.`));
  }

  /** A share server comes with a network's first share, and goes with its last. */
  hasServer(network: ShareNetwork): boolean {
    return this.shares.where("share_network_id", network.id).some(({ paths }) => paths.length > 0);
  }
}
