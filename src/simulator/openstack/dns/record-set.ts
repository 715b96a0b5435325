import { accepted, type Call, ok, type Routes } from "../api/call.ts";
import { type ApiError, badRequest, conflict, fail, notFound } from "../api/errors.ts";
import { array, format, integer, nullable, string } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { checkRecords, isDomain } from "./record-data.ts";
import {
  type Designate,
  idIn,
  isBelow,
  isSameName,
  type RecordSet,
  refusal,
  refuseIfDeleting,
  requireOwner,
  scopeOf,
  type Zone,
} from "./state.ts";
import { invalid, listOf, newRow, readBody } from "./wire.ts";

const EDITABLE = {
  records: array(string({ max: 65_535 })),
  description: nullable(string({ max: 160 })),
  ttl: nullable(integer()),
};
const NEW = { ...EDITABLE, name: format("hostname", (name) => isDomain(name.replace(/^\*\./, ""))), type: string() };

const misplaced = (message: string): ApiError => badRequest(message, "invalid_recordset_location");

function isManaged({ type, name, zone_name }: RecordSet): boolean {
  return type === "SOA" || (type === "NS" && name === zone_name);
}

export function recordSetRoutes(designate: Designate): Routes {
  const { recordSets, zones, url } = designate;
  const view = (set: RecordSet): object => ({
    ...set,
    links: { self: `${url}/zones/${set.zone_id}/recordsets/${set.id}` },
  });

  function existing(call: Call): { zone: Zone; set: RecordSet } {
    const found = recordSets.get(idIn(call, "recordset_id"));
    const isThere = found?.zone_id === idIn(call, "zone_id");
    const set = isThere ? found : fail(notFound("Could not find RecordSet", "recordset_not_found"));
    return { zone: designate.zoneOf(call), set };
  }

  function touch(zone: Zone): void {
    zones.update(zone, { serial: zone.serial + 1, updated_at: preciseTimestamp() });
    designate.publish(zones, zone, "UPDATE");
  }

  return {
    "GET /zones/:zone_id/recordsets": (call) => {
      const filters = ["name", "type", "ttl", "data", "status", "description"];
      const rows = recordSets.where("zone_id", designate.zoneOf(call).id);
      return listOf(designate, call, { plural: "recordsets", filters, view }, rows);
    },

    "POST /zones/:zone_id/recordsets": (call) => {
      const scope = scopeOf(call);
      const { name, type = "None", records = [], description = null, ttl = null } = readBody(call, "recordset", NEW);
      checkRecords(type, records);
      if (!name) throw invalid("'name' is a required property");
      if (type === "SOA") throw badRequest("Creating a SOA recordset is not allowed", "bad_request");
      const zone = designate.zoneOf(call);
      refuseIfDeleting(zone);
      if (zone.type === "SECONDARY" && !scope.isAdmin) throw refusal();
      const set: RecordSet = {
        ...newRow(scope.project),
        zone_id: zone.id,
        zone_name: zone.name,
        name,
        type,
        records: [...new Set(records)],
        description,
        ttl,
        status: "PENDING",
        action: "CREATE",
        version: 0,
      };
      designate.enforceQuota(zone.project_id, "zone_recordsets", recordSets.count("zone_id", zone.id) + 1);
      checkPlace(designate, zone, set);
      checkSize(designate, zone, set);
      designate.publish(recordSets, recordSets.add(set), "CREATE");
      touch(zone);
      return accepted(view(set));
    },

    "GET /zones/:zone_id/recordsets/:recordset_id": (call) => ok(view(existing(call).set)),

    "PUT /zones/:zone_id/recordsets/:recordset_id": (call) => {
      const { zone, set } = existing(call);
      if (isManaged(set)) throw badRequest("Managed records may not be updated", "bad_request");
      const { records = set.records, ...changes } = readBody(call, "recordset", EDITABLE);
      checkRecords(set.type, records);
      refuseIfDeleting(zone);
      requireOwner(scopeOf(call), zone, set);
      const edited = { ...changes, records: [...new Set(records)], updated_at: preciseTimestamp() };
      checkSize(designate, zone, { ...set, ...edited });
      designate.publish(recordSets, recordSets.update(set, edited), "UPDATE");
      touch(zone);
      return accepted(view(set));
    },

    "DELETE /zones/:zone_id/recordsets/:recordset_id": (call) => {
      const { zone, set } = existing(call);
      if (set.type === "SOA") throw badRequest("Deleting a SOA recordset is not allowed", "bad_request");
      refuseIfDeleting(zone);
      requireOwner(scopeOf(call), zone, set);
      if (isManaged(set)) throw badRequest("Managed records may not be deleted", "bad_request");
      recordSets.delete(set);
      touch(zone);
      return accepted(view({ ...set, status: "PENDING", action: "DELETE" }));
    },
  };
}

function checkPlace(designate: Designate, zone: Zone, { name, type }: RecordSet): void {
  // Unlike the database's comparisons, this one minds case.
  if (name !== zone.name && !name.endsWith(`.${zone.name}`)) {
    throw misplaced("RecordSet is not contained within it's parent zone");
  }
  if (type === "CNAME" && name === zone.name) throw misplaced("CNAME recordsets may not be created at the zone apex");
  const namesakes = designate.recordSets.where("zone_id", zone.id).filter((other) => isSameName(other.name, name));
  if (namesakes.some((other) => type === "CNAME" || other.type === "CNAME")) {
    throw misplaced("CNAME recordsets may not share a name with any other records");
  }
  const child = designate.subzonesOf(zone).find((other) => name === other.name || isBelow(name, other.name));
  if (child) throw misplaced(`RecordSet belongs in a child zone: ${child.name}`);
  if (namesakes.some((other) => other.type === type)) throw conflict("Duplicate RecordSet", "duplicate_recordset");
}

function checkSize(designate: Designate, zone: Zone, { id, type, records }: RecordSet): void {
  if (type === "CNAME" && records.length > 1) {
    throw badRequest("CNAME recordsets may not have more than 1 record", "bad_request");
  }
  const others = designate.recordSets.where("zone_id", zone.id).filter((set) => set.id !== id && !isManaged(set));
  const total = others.reduce((sum, set) => sum + set.records.length, records.length);
  designate.enforceQuota(zone.project_id, "zone_records", total);
  designate.enforceQuota(zone.project_id, "recordset_records", records.length);
}
