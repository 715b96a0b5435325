import { accepted, ok, type Routes } from "../api/call.ts";
import { badRequest, conflict, forbidden } from "../api/errors.ts";
import { array, format, integer, nullable, oneOf, record, string, uuid } from "../api/schema.ts";
import { preciseTimestamp } from "../api/values.ts";
import { isDomain } from "./record-data.ts";
import { type Designate, isBelow, isSameName, refuseIfDeleting, requireOwner, scopeOf, type Zone } from "./state.ts";
import { invalid, listOf, newRow, readBody } from "./wire.ts";

const POOL = "794ccc2c-d751-44fe-b57f-8894c9f5c842";
const NAME_SERVER = "ns1.simulator.test.";

const EDITABLE = {
  email: format("email", (text) => text.split("@").length === 2 && isDomain(`${text.replace("@", ".")}.`)),
  description: nullable(string({ max: 160 })),
  ttl: integer(),
  attributes: record(string(), string()),
  masters: array((value, field) => string()(value, field).replace(/^([^:]*):53$/, "$1")),
  pool_id: uuid,
};
const NEW = { ...EDITABLE, name: format("domain", isDomain), type: oneOf("PRIMARY", "SECONDARY") };

export function zoneRoutes(designate: Designate): Routes {
  const { zones, shares, url } = designate;
  const view = (zone: Zone): object => ({
    ...zone,
    shared: shares.count("zone_id", zone.id) > 0,
    links: { self: `${url}/zones/${zone.id}` },
  });

  return {
    "GET /zones": (call) => {
      const scope = scopeOf(call);
      const filters = ["name", "type", "email", "status", "description", "ttl"];
      const visible = zones.all().filter((zone) => designate.isVisible(zone, scope));
      return listOf(designate, call, { plural: "zones", filters, view }, visible);
    },

    "POST /zones": (call) => {
      const { project } = scopeOf(call);
      const { name, type = "PRIMARY", ...fields } = readBody(call, "zone", NEW);
      if (!name) throw invalid("'name' is a required property");
      checkType({ type, ...fields }, fields);
      designate.enforceQuota(project, "zones", zones.count("project_id", project) + 1);
      checkName(designate, name, project);
      const zone = zones.add({
        ...newRow(project),
        name,
        type,
        email: "hostmaster@example.com",
        description: null,
        ttl: 3600,
        attributes: {},
        masters: [],
        ...fields,
        pool_id: POOL,
        serial: type === "PRIMARY" ? Math.floor(Date.now() / 1000) : 1,
        transferred_at: null,
        status: "PENDING",
        action: "CREATE",
        version: 0,
      });
      addOwnRecordSets(designate, zone);
      designate.publish(zones, zone, "CREATE");
      return accepted(view(zone));
    },

    "GET /zones/:zone_id": (call) => ok(view(designate.zoneOf(call))),

    "PATCH /zones/:zone_id": (call) => {
      const zone = designate.zoneOf(call);
      refuseIfDeleting(zone);
      const changes = readBody(call, "zone", EDITABLE);
      checkType({ ...zone, ...changes }, changes);
      requireOwner(scopeOf(call), zone);
      const serial = zone.serial + Number(zone.type === "PRIMARY");
      zones.update(zone, { ...changes, serial, updated_at: preciseTimestamp() });
      designate.publish(zones, zone, "UPDATE");
      return accepted(view(zone));
    },

    "DELETE /zones/:zone_id": (call) => {
      const zone = designate.zoneOf(call);
      requireOwner(scopeOf(call), zone);
      if (shares.count("zone_id", zone.id) > 0) {
        const advice = "please remove these shares before deletion";
        throw badRequest(`This zone is shared with other projects, ${advice}.`, "zone_is_shared");
      }
      if (designate.subzonesOf(zone).length > 0) {
        throw badRequest("Please delete any subzones before deleting this zone", "zone_has_sub_zone");
      }
      zones.update(zone, { status: "PENDING", action: "DELETE", version: zone.version + 1 });
      designate.region.clock.later(() => {
        for (const set of designate.recordSets.where("zone_id", zone.id)) designate.recordSets.delete(set);
        zones.delete(zone);
      });
      return accepted(view(zone));
    },
  };
}

function checkType({ type, email, masters = [] }: Partial<Zone>, given: object): void {
  if (type === "PRIMARY") {
    if (masters.length > 0) throw invalid("'masters' has more items than allowed");
    if (!email) throw invalid("'email' is a required property");
    return;
  }
  if (masters.length === 0) throw invalid("'masters' is a required property");
  const stray = ["email", "ttl"].find((name) => name in given);
  if (stray) throw invalid(`'${stray}' can't be specified when type is SECONDARY`);
}

function checkName(designate: Designate, name: string, project: string): void {
  if (name.split(".").length < 3) throw badRequest("More than one label is required", "invalid_zone_name");
  for (const other of designate.zones.all()) {
    const isOwn = other.project_id === project;
    if (isSameName(other.name, name)) {
      throw conflict(isOwn ? "Duplicate Zone" : "Zone already exists, owned by a different tenant", "duplicate_zone");
    }
    if (isOwn) continue;
    if (isBelow(name, other.name)) throw forbidden("Unable to create subzone in another tenants zone", "illegal_child");
    if (isBelow(other.name, name)) {
      throw forbidden("Unable to create zone because another tenant owns a subzone of the zone", "illegal_parent");
    }
  }
}

function addOwnRecordSets({ recordSets }: Designate, zone: Zone): void {
  const add = (type: string, data: string): unknown =>
    recordSets.add({
      ...newRow(zone.project_id),
      zone_id: zone.id,
      zone_name: zone.name,
      name: zone.name,
      type,
      records: [data],
      description: null,
      ttl: null,
      status: "ACTIVE",
      action: "NONE",
      version: 1,
    });
  add("SOA", `${NAME_SERVER} ${zone.email.replace("@", ".")}. ${zone.serial} 3600 600 86400 3600`);
  if (zone.type === "PRIMARY") add("NS", NAME_SERVER);
}
