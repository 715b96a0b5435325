import { Table } from "../../core/table.ts";
import { type Caller, owns } from "../api/call.ts";
import { ApiError, badRequest, fail, notFound } from "../api/errors.ts";
import { fixedUuid, preciseTimestamp, UUID } from "../api/values.ts";
import type { Glance } from "../image/state.ts";
import type { Region } from "../region.ts";
import { VolumeQuotas } from "./quotas.ts";

export type Metadata = Readonly<Record<string, string>>;

export type VolumeType = Readonly<{
  id: string;
  name: string;
  description: string | null;
  is_public: boolean;
  extra_specs: Metadata;
  qos_specs_id: string | null;
  /** Those that may use it while it is private. */
  projects: readonly string[];
}>;

export type QosSpecs = Readonly<{ id: string; name: string; consumer: string; specs: Metadata }>;

export type Attachment = Readonly<{
  id: string;
  /** Null for a host outside Nova. */
  serverId: string | null;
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

/** One region's block storage. */
export class Cinder {
  readonly region: Region;
  readonly glance: Glance;
  readonly volumes: Table<Volume> = new Table();
  readonly snapshots: Table<Snapshot> = new Table();
  readonly types: Table<VolumeType> = new Table();
  readonly qosSpecs: Table<QosSpecs> = new Table();
  readonly defaultType: VolumeType;
  readonly quotas: VolumeQuotas = new VolumeQuotas();

  constructor(region: Region, glance: Glance) {
    this.region = region;
    this.glance = glance;
    this.defaultType = this.types.add({
      id: fixedUuid(region.name, "__DEFAULT__"),
      name: "__DEFAULT__",
      description: "Default Volume Type",
      is_public: true,
      extra_specs: {},
      qos_specs_id: null,
      projects: [],
    });
    this.quotas.addType(this.defaultType.name);
  }

  findVolume(id: string, caller: Caller): Volume {
    return findOwned(this.volumes, "Volume", id, caller);
  }

  findSnapshot(id: string, caller: Caller): Snapshot {
    return findOwned(this.snapshots, "Snapshot", id, caller);
  }

  visibleType(nameOrId: string, caller: Caller): VolumeType | undefined {
    const type = this.types.get(nameOrId) ?? this.types.where("name", nameOrId)[0];
    return type?.is_public || type?.projects.includes(caller.projectId) || caller.isAdmin ? type : undefined;
  }

  typeWithId(id: string, caller: Caller): VolumeType {
    return (
      (this.types.get(id) && this.visibleType(id, caller)) ?? fail(notFound(`Volume type ${id} could not be found.`))
    );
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

  /** What the project uses, in all and of each type, under the limits' names. */
  usage(projectId: string): Record<string, number> {
    const usage: Record<string, number> = { volumes: 0, snapshots: 0, gigabytes: 0 };
    function count(kind: string, amount: number, type: VolumeType): void {
      for (const name of [kind, `${kind}_${type.name}`]) usage[name] = (usage[name] ?? 0) + amount;
    }
    for (const { size, type } of this.volumes.where("projectId", projectId)) {
      count("volumes", 1, type);
      count("gigabytes", size, type);
    }
    for (const { size, volume } of this.snapshots.where("projectId", projectId)) {
      count("snapshots", 1, volume.type);
      count("gigabytes", size, volume.type);
    }
    return usage;
  }

  /** Refuses if the project may not have that many more gigabytes, and one more object if a kind is named. */
  checkQuota(projectId: string, type: VolumeType, gigabytes: number, kind?: "volumes" | "snapshots"): void {
    const [limits, usage] = [this.quotas.of(projectId), this.usage(projectId)];
    const exceeded = (name: string, more: number): string | undefined =>
      [name, `${name}_${type.name}`].find((key) => !this.quotas.allows(projectId, key, (usage[key] ?? 0) + more));

    const over = exceeded("gigabytes", gigabytes);
    if (over) {
      // An extension quotes the general quota, whichever it exceeds.
      const size = kind ? over : "gigabytes";
      throw new ApiError(
        413,
        `VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed ${size} quota. ` +
          `Requested ${gigabytes}G, quota is ${limits[size]}G and ${usage[size] ?? 0}G has been consumed.`,
      );
    }
    const count = kind && exceeded(kind, 1);
    if (count) {
      const name = kind === "volumes" ? "VolumeLimitExceeded" : "SnapshotLimitExceeded";
      throw new ApiError(
        413,
        `${name}: Maximum number of ${kind} allowed (${limits[count]}) exceeded for quota '${count}'.`,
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
