import { Table } from "../../core/table.ts";
import type { Call } from "../api/call.ts";
import { ApiError, badRequest, fail, forbidden, notFound } from "../api/errors.ts";
import { isTrue, UUID } from "../api/values.ts";
import type { Region } from "../region.ts";

export interface Row {
  readonly id: string;
  readonly project_id: string;
  readonly created_at: string;
  readonly updated_at: string | null;
}

/** What the name servers have to catch up with. */
export interface Published extends Row {
  readonly name: string;
  readonly type: string;
  readonly description: string | null;
  readonly ttl: number | null;
  readonly status: "PENDING" | "ACTIVE";
  readonly action: "CREATE" | "UPDATE" | "DELETE" | "NONE";
  readonly version: number;
}

export interface Zone extends Published {
  readonly pool_id: string;
  readonly email: string;
  readonly serial: number;
  readonly attributes: Readonly<Record<string, string>>;
  readonly masters: readonly string[];
  readonly transferred_at: null;
}

export interface RecordSet extends Published {
  readonly zone_id: string;
  readonly zone_name: string;
  readonly records: readonly string[];
}

export interface Share extends Row {
  readonly zone_id: string;
  readonly target_project_id: string;
}

export interface TransferRequest extends Row {
  readonly zone_id: string;
  readonly zone_name: string;
  readonly target_project_id: string | null;
  readonly description: string | null;
  readonly key: string;
  readonly status: "ACTIVE" | "COMPLETE";
}

export interface TransferAccept extends Row {
  readonly zone_id: string;
  readonly zone_transfer_request_id: string;
  readonly key: null;
  readonly status: "COMPLETE";
}

export type Quotas = Readonly<
  Record<"zones" | "zone_recordsets" | "zone_records" | "recordset_records" | "api_export_size", number>
>;

export const DEFAULT_QUOTAS: Quotas = {
  zones: 10,
  zone_recordsets: 500,
  zone_records: 500,
  recordset_records: 20,
  api_export_size: 1000,
};

/** For whom a request acts. Even an administrator sees other projects only by asking. */
export interface Scope {
  readonly project: string;
  readonly isAdmin: boolean;
  readonly seesAll: boolean;
}

export function scopeOf({ request: { headers }, caller }: Call): Scope {
  const sudo = headers.get("X-Auth-Sudo-Project-ID") || headers.get("X-Auth-Sudo-Tenant-ID");
  const seesAll = isTrue(headers.get("X-Auth-All-Projects"));
  if ((sudo || seesAll) && !caller.isAdmin) throw refusal();
  return { project: sudo || caller.projectId, isAdmin: caller.isAdmin, seesAll };
}

export const refusal = (): ApiError => forbidden("", "forbidden");

export function requireOwner(scope: Scope, ...owned: readonly Row[]): void {
  if (!scope.isAdmin && !owned.some((row) => row.project_id === scope.project)) throw refusal();
}

export function idIn(call: Call, name: string): string {
  const id = call.param(name);
  return UUID.test(id) ? id : fail(badRequest(`Invalid UUID ${name}: ${id}`, "invalid_uuid"));
}

export class Designate {
  readonly region: Region;
  readonly url: string;
  readonly zones: Table<Zone> = new Table();
  readonly recordSets: Table<RecordSet> = new Table();
  readonly shares: Table<Share> = new Table();
  readonly requests: Table<TransferRequest> = new Table();
  readonly accepts: Table<TransferAccept> = new Table();
  readonly quotas: Map<string, Quotas> = new Map();

  constructor(region: Region) {
    this.region = region;
    this.url = `${region.url}/dns/v2`;
  }

  isVisible(zone: Zone, { project, seesAll }: Scope): boolean {
    const isShared = this.shares.where("zone_id", zone.id).some((share) => share.target_project_id === project);
    return seesAll || zone.project_id === project || isShared;
  }

  /** The zone in the request's path. */
  zoneOf(call: Call): Zone {
    const scope = scopeOf(call);
    const zone = this.zones.get(idIn(call, "zone_id"));
    return zone && this.isVisible(zone, scope) ? zone : fail(notFound("Could not find Zone", "zone_not_found"));
  }

  subzonesOf({ name }: Pick<Zone, "name">): Zone[] {
    return this.zones.all().filter((zone) => isBelow(zone.name, name));
  }

  quotasOf(project: string): Quotas {
    return this.quotas.get(project) ?? DEFAULT_QUOTAS;
  }

  enforceQuota(project: string, resource: keyof Quotas, wanted: number): void {
    const limit = this.quotasOf(project)[resource];
    if (limit >= 0 && wanted > limit) throw new ApiError(413, `Quota exceeded for ${resource}.`, "over_quota");
  }

  /** Leaves the row pending for one transition, unless a later change overtakes this one. */
  publish<T extends Published>(table: Table<T>, row: T, action: Published["action"]): void {
    const version = row.version + 1;
    table.update(row, { status: "PENDING", action, version } as Partial<T>);
    this.region.clock.later(() => {
      if (row.version === version) table.update(row, { status: "ACTIVE", action: "NONE" } as Partial<T>);
    });
  }
}

/** The database ignores case. */
export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function isBelow(name: string, parent: string): boolean {
  return name.toLowerCase().endsWith(`.${parent.toLowerCase()}`);
}

export function refuseIfDeleting(zone: Zone): void {
  if (zone.action === "DELETE") throw badRequest("Can not update a deleting zone", "bad_request");
}
