import type { Kind } from "../client/index.ts";

/** A zone or a record set, which the name servers have to catch up with. */
export interface Published {
  readonly id: string;
  readonly project_id?: string;
  readonly name?: string;
  readonly type?: string;
  readonly description?: string | null;
  readonly ttl?: number | null;
  readonly status?: string;
  readonly action?: string;
}

export interface Zone extends Published {
  readonly email?: string | null;
  readonly attributes?: Readonly<Record<string, string>>;
  readonly masters?: readonly string[];
  readonly pool_id?: string;
  readonly serial?: number;
  readonly version?: number;
  readonly created_at?: string;
  readonly updated_at?: string | null;
  readonly transferred_at?: string | null;
}

export interface RecordSet extends Published {
  readonly zone_id?: string;
  readonly zone_name?: string;
  readonly records?: readonly string[];
}

export interface ZoneShare {
  readonly id: string;
  readonly zone_id?: string;
  readonly project_id?: string;
  readonly target_project_id?: string;
}

export interface TransferRequest {
  readonly id: string;
  readonly zone_id?: string;
  readonly target_project_id?: string | null;
  readonly description?: string | null;
  readonly key?: string;
  readonly status?: string;
}

export interface TransferAccept {
  readonly id: string;
  readonly zone_transfer_request_id?: string;
  readonly status?: string;
}

/** A list also holds the zones that other projects share with ours. */
export const zones: Kind<Zone> = {
  service: "dns",
  noun: "zone",
  path: ["zones"],
  plural: "zones",
  updatedBy: "PATCH",
  listed: {},
};

/** A list also holds the sets for which `isZonesOwn` is true. */
export function recordSetsIn(zoneId: string): Kind<RecordSet> {
  const path = ["zones", zoneId, "recordsets"];
  return { service: "dns", noun: "record set", path, plural: "recordsets", listed: {} };
}

export function sharesOf(zoneId: string): Kind<ZoneShare> {
  return { service: "dns", noun: "zone share", path: ["zones", zoneId, "shares"], plural: "shared_zones" };
}

export const transferRequests: Kind<TransferRequest> = {
  service: "dns",
  noun: "transfer request",
  path: ["zones", "tasks", "transfer_requests"],
  plural: "transfer_requests",
  updatedBy: "PATCH",
};

export const transferAccepts: Kind<TransferAccept> = {
  service: "dns",
  noun: "accepted transfer",
  path: ["zones", "tasks", "transfer_accepts"],
  plural: "transfer_accepts",
};

/** Designate makes a zone's SOA and its own NS set, and lets nobody change them. */
export function isZonesOwn({ type, name, zone_name }: RecordSet): boolean {
  return type === "SOA" || (type === "NS" && name !== undefined && name.toLowerCase() === zone_name?.toLowerCase());
}
