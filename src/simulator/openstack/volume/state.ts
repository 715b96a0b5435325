import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { ApiError, badRequest, fail, notFound } from "../api/errors.ts";
import { Quotas } from "../api/quotas.ts";
import { fixedUuid, preciseTimestamp, UUID } from "../api/values.ts";
import type { Glance } from "../image/state.ts";
import type { Region } from "../region.ts";

export type Metadata = Readonly<Record<string, string>>;

export type VolumeType = Readonly<{
  id: string;
  name: string;
  description: string | null;
  is_public: boolean;
  extra_specs: Metadata;
}>;

export type Attachment = Readonly<{
  id: string;
  serverId: string;
  device: string;
  host: string | null;
  state: "reserved" | "attaching" | "attached" | "detaching";
  attachedAt: string | null;
}>;

/** What volumes and snapshots have in common. */
export type Stored = Readonly<{
  id: string;
  projectId: string;
  userId: string;
  name: string | null;
  description: string | null;
  status: string;
  size: number;
  metadata: Metadata;
  created_at: string;
  updated_at: string | null;
}>;

export type Volume = Stored &
  Readonly<{
    type: VolumeType;
    bootable: boolean;
    snapshotId: string | null;
    sourceVolumeId: string | null;
    imageMetadata: Metadata | undefined;
    attachments: readonly Attachment[];
  }>;

export type Snapshot = Stored & Readonly<{ volume: Volume }>;

type QuotaName = "volumes" | "snapshots" | "gigabytes" | "per_volume_gigabytes" | "backups" | "backup_gigabytes";

/** One region's block storage. */
export class Cinder {
  readonly region: Region;
  readonly glance: Glance;
  readonly volumes: Table<Volume> = new Table();
  readonly snapshots: Table<Snapshot> = new Table();
  readonly types: Table<VolumeType> = new Table();
  readonly defaultType: VolumeType;
  readonly quotas: Quotas<QuotaName> = new Quotas({
    volumes: 10_000,
    snapshots: 10_000,
    gigabytes: 1_000_000,
    per_volume_gigabytes: -1,
    backups: 10,
    backup_gigabytes: 1000,
  });

  constructor(region: Region, glance: Glance) {
    this.region = region;
    this.glance = glance;
    this.defaultType = this.types.add({
      id: fixedUuid(region.name, "__DEFAULT__"),
      name: "__DEFAULT__",
      description: "Default Volume Type",
      is_public: true,
      extra_specs: {},
    });
  }

  findVolume(id: string, caller: Caller): Volume {
    return findOwned(this.volumes, "Volume", id, caller);
  }

  findSnapshot(id: string, caller: Caller): Snapshot {
    return findOwned(this.snapshots, "Snapshot", id, caller);
  }

  visibleType(nameOrId: string, caller: Caller): VolumeType | undefined {
    const type = this.types.get(nameOrId) ?? this.types.where("name", nameOrId)[0];
    return type?.is_public || caller.isAdmin ? type : undefined;
  }

  findType(nameOrId: string, caller: Caller): VolumeType {
    const type = this.visibleType(nameOrId, caller);
    if (type) return type;
    throw notFound(`Volume type ${UUID.test(nameOrId) ? "" : "with name "}${nameOrId} could not be found.`);
  }

  change(volume: Volume, changes: Partial<Volume>): Volume {
    return this.volumes.update(volume, { ...changes, updated_at: preciseTimestamp() });
  }

  /** Holds the volume in a passing status, and then makes the changes. */
  transition(volume: Volume, status: string, changes: Partial<Volume> = {}): void {
    this.volumes.update(volume, { status });
    this.region.clock.later(() => {
      if (volume.status === status) this.change(volume, { ...changes, status: restingStatus(volume.attachments) });
    });
  }

  usage(projectId: string): { volumes: number; snapshots: number; gigabytes: number } {
    const [volumes, snapshots] = [
      this.volumes.where("projectId", projectId),
      this.snapshots.where("projectId", projectId),
    ];
    const gigabytes = [...volumes, ...snapshots].reduce((sum, { size }) => sum + size, 0);
    return { volumes: volumes.length, snapshots: snapshots.length, gigabytes };
  }

  /** Refuses if the project may not have that many more gigabytes, and one more object if a kind is named. */
  checkQuota(projectId: string, gigabytes: number, kind?: "volumes" | "snapshots"): void {
    const [limits, usage] = [this.quotas.of(projectId), this.usage(projectId)];
    if (!this.quotas.allows(projectId, "gigabytes", usage.gigabytes + gigabytes)) {
      throw new ApiError(
        413,
        "VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes quota. " +
          `Requested ${gigabytes}G, quota is ${limits.gigabytes}G and ${usage.gigabytes}G has been consumed.`,
      );
    }
    if (kind && !this.quotas.allows(projectId, kind, usage[kind] + 1)) {
      const name = kind === "volumes" ? "VolumeLimitExceeded" : "SnapshotLimitExceeded";
      throw new ApiError(
        413,
        `${name}: Maximum number of ${kind} allowed (${limits[kind]}) exceeded for quota '${kind}'.`,
      );
    }
  }

  checkVolumeSize(projectId: string, size: number): void {
    if (this.quotas.allows(projectId, "per_volume_gigabytes", size)) return;
    const limit = this.quotas.of(projectId).per_volume_gigabytes;
    throw new ApiError(
      413,
      `VolumeSizeExceedsLimit: Requested volume size ${size}G is larger than maximum allowed limit ${limit}G.`,
    );
  }
}

function findOwned<Row extends Stored>(table: Table<Row>, kind: string, id: string, caller: Caller): Row {
  const row = table.get(id);
  return row && owns(caller, row.projectId) ? row : fail(notFound(`${kind} ${id} could not be found.`));
}

/** The status of a volume on which Cinder itself has no work to do. */
export function restingStatus(attachments: readonly Attachment[]): string {
  const states = attachments.map((attachment) => attachment.state);
  const passing = (["detaching", "attaching", "reserved"] as const).find((state) => states.includes(state));
  return passing ?? (states.length > 0 ? "in-use" : "available");
}

export function isMultiattach(type: VolumeType): boolean {
  return type.extra_specs.multiattach === "<is> True";
}

export const invalidVolume = (reason: string): ApiError => badRequest(`Invalid volume: ${reason}`);
export const invalidInput = (reason: string): ApiError => badRequest(`Invalid input received: ${reason}`);
