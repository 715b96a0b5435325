import { fromWire, int, map, set, string, toWire } from "../../../sdk/index.ts";
import { isNotEmpty } from "../checks.ts";
import type { CallOptions, Cloud } from "../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../declare.ts";
import { onlyMatch } from "../errors.ts";
import { isSameSet } from "../managed.ts";
import { criteriaOf, filter, hasValues, id } from "../search.ts";
import { reportedTime } from "../times.ts";
import { recordSetsIn, sharesOf, type Zone, zones } from "./api.ts";
import { domainName, isSameName, nameFilter } from "./names.ts";
import { actingFor, inAllProjects } from "./projects.ts";

const isYes = (text: string | null): boolean => /^(1|t|true|on|y|yes)$/i.test(text ?? "");

const scope = {
  project_id: filter(string("The project to look in. Only an administrator can name another.")).local(),
  all_projects: string("`true` to look in every project, which only an administrator can.").optional().local(),
};

async function scopeOf(
  cloud: Cloud,
  { project_id, all_projects }: Record<keyof typeof scope, string | null>,
): Promise<{ options: CallOptions; covers(object: { readonly project_id?: string }): boolean }> {
  if (!isYes(all_projects)) return { options: await actingFor(cloud, project_id), covers: () => true };
  return { options: inAllProjects(), covers: (object) => !project_id || object.project_id === project_id };
}

const zoneTexts = {
  name: filter(string("The zone's name, with the final dot. `*` matches any text.")),
  email: filter(string("The contact in the SOA record. `*` matches any text.")),
  description: filter(string("The description. `*` matches any text.")),
  type: filter(string("`PRIMARY` or `SECONDARY`.")),
  status: filter(string("`ACTIVE`, `PENDING` or `ERROR`.")),
};

const zoneValues = {
  ttl: filter(int("The seconds for which records without a TTL of their own are cached.")),
  pool_id: filter(string("The pool of name servers.")),
  serial: filter(int("The serial number in the SOA record.")),
  version: filter(int("How often Designate's record of the zone has changed.")),
  created_at: filter(string("When the zone was created.")),
  updated_at: filter(string("When it last changed.")),
  transferred_at: filter(string("When a secondary zone was last copied.")),
};

const zoneSchema = {
  id,
  ...zoneTexts,
  ...zoneValues,
  attributes: filter(map(string(), "Hints for choosing the pool. The zone must have at least these.")),
  masters: filter(set(string(), "The servers that a secondary zone is copied from.")),
  ...scope,
};

export const zoneData: OpenStackDataSource = openstackDataSource({
  type: "openstack_dns_zone_v2",
  description: "Finds exactly one DNS zone, among the project's own and those that are shared with it.",
  schema: zoneSchema,
  async read(cloud, { config }) {
    const { options, covers } = await scopeOf(cloud, config);
    const isWanted = (zone: Zone): boolean =>
      covers(zone) &&
      Object.entries(toWire(zoneTexts, config)).every(([name, pattern]) =>
        isLike(zone[name as keyof typeof zoneTexts] ?? "", String(pattern)),
      ) &&
      hasValues(zone, toWire(zoneValues, config)) &&
      hasValues(zone.attributes ?? {}, config.attributes ?? {}) &&
      (!config.masters?.length || isSameSet(zone.masters ?? [], config.masters));
    const listed = await cloud.list(zones, { ...options, query: nameFilter(config.name) });
    const zone = onlyMatch(listed.map(withReportedTimes).filter(isWanted), "zone", criteriaOf(config));
    return { ...fromWire(zoneSchema, zone), project_id: zone.project_id };
  },
});

function withReportedTimes(zone: Zone): Zone {
  return {
    ...zone,
    created_at: reportedTime(zone.created_at),
    updated_at: reportedTime(zone.updated_at),
    transferred_at: reportedTime(zone.transferred_at),
  };
}

/** As Designate's own filters match, but without their operators. */
function isLike(text: string, pattern: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`, "is").test(text);
}

const shareSchema = {
  id,
  zone_id: string("The zone.").required().check(isNotEmpty),
  share_id: filter(string("The share's id.")).wire("id"),
  target_project_id: filter(string("The project that the zone is shared with.")),
  ...scope,
};

export const zoneShareData: OpenStackDataSource = openstackDataSource({
  type: "openstack_dns_zone_share_v2",
  description: "Finds exactly one share of a DNS zone.",
  schema: shareSchema,
  async read(cloud, { config }) {
    const { options, covers } = await scopeOf(cloud, config);
    const listed = await cloud.list(sharesOf(config.zone_id), options);
    const found = listed.filter((share) => covers(share) && hasValues(share, toWire(shareSchema, config)));
    const share = onlyMatch(found, "zone share", criteriaOf(config));
    return { ...fromWire(shareSchema, share), project_id: share.project_id };
  },
});

const recordSetSchema = {
  id: string("The id by which the resource imports it: `ZONE_ID/SET_ID`.").computed().local(),
  zone_id: string("The zone.").required().check(isNotEmpty),
  name: domainName("The full name, with the final dot. `*.` is the wildcard's own name.").required().local(),
  type: filter(string("The records' type. It is needed if the name has several.")),
  project_id: scope.project_id,
  records: set(string(), "The records, as in a zone file.").computed(),
  ttl: int("The seconds for which the records are cached. Null if the zone's TTL holds.").computed(),
  description: string("The description.").computed(),
};

export const recordSetData: OpenStackDataSource = openstackDataSource({
  type: "openstack_dns_recordset_v2",
  description: "Finds the DNS records of one name and type, such as a zone's name servers.",
  legacy: false,
  schema: recordSetSchema,
  async read(cloud, { config }) {
    const { zone_id, name, type, project_id } = config;
    const options = { ...(await actingFor(cloud, project_id)), query: nameFilter(name) };
    const listed = await cloud.list(recordSetsIn(zone_id), options);
    const found = listed.filter((one) => isSameName(one.name, name) && (!type || one.type === type));
    const match = onlyMatch(found, "record set", criteriaOf(config));
    return {
      ...fromWire(recordSetSchema, match),
      id: `${zone_id}/${match.id}`,
      project_id: project_id ?? match.project_id,
    };
  },
});
