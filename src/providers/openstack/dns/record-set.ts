import { fromWire, int, set, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { between, isNotEmpty } from "../checks.ts";
import type { ByKey, CallOptions, Kind } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision, isRefusal } from "../errors.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { isZonesOwn, type RecordSet, recordSetsIn } from "./api.ts";
import { domainName, isSameName, nameFilter } from "./names.ts";
import { actingFor, noteReach, reach } from "./projects.ts";
import { areSameRecords, speltAs } from "./records.ts";
import { gone, settled, statusCheck } from "./status.ts";
import { createUnique } from "./unique.ts";

const schema = {
  zone_id: string("The zone.").required().replaces().local().check(isNotEmpty),
  name: domainName("The full name, with the zone's and the final dot.").required().replaces(),
  type: string("The records' type, such as `A`, `CNAME` or `TXT`. A new set needs it.")
    .optional()
    .computed()
    .replaces(),
  records: set(string(), "The records, as in a zone file. Text with spaces needs quotes of its own.").required(),
  ttl: int("The seconds for which the records are cached. With 0, the zone's TTL holds.")
    .optional()
    .computed()
    .check(between(0, 2 ** 31 - 1)),
  description: string("A description of up to 160 characters.").optional(),
  project_id: string("The owner. Only an administrator can name another project.")
    .optional()
    .computed()
    .replaces()
    .local(),
  disable_status_check: statusCheck("the name servers"),
  value_specs,
};

export const recordSet: OpenStackResource = openstackResource({
  type: "openstack_dns_recordset_v2",
  description: "All the DNS records of one name and type. Its id is `ZONE_ID/SET_ID`, which alone also imports it.",
  schema,

  plan({ config, prior, planned, changes }) {
    // Elsewhere a 0 in a computed argument means "no opinion". Here it is the only way back to the zone's TTL.
    if (config.ttl === 0) planned.ttl = 0;
    const { records } = planned;
    if (!prior || changes("type") || records === UNKNOWN || !records.every((one) => typeof one === "string")) return;
    if (areSameRecords(prior.type, records, prior.records ?? [])) planned.records = prior.records;
  },

  async create(cloud, { values, save }) {
    const kind = recordSetsIn(values.zone_id);
    const owner = await actingFor(cloud, values.project_id);
    const importIdOf = (id: string): string => `${owner.headers ? `${values.project_id}/` : ""}${values.zone_id}/${id}`;
    const fields = { ...toWire(schema, values), ttl: values.ttl || undefined, ...expandValueSpecs(values.value_specs) };
    const { id } = await createUnique(cloud, kind, fields, {
      ...owner,
      proof: byNameAndType(kind, owner),
      importIdOf,
      taken: (holder) => (isZonesOwn(holder) ? notOurs(holder) : collision(labelOf(holder), importIdOf(holder.id))),
    });
    save({ id: `${values.zone_id}/${id}` });
    if (!values.disable_status_check) await settled(cloud, kind, id, owner);
  },

  async read(cloud, reading) {
    const { state, imported, memory } = reading;
    const { zone_id, id } = parseId(state.id);
    const owner = await reach(cloud, reading);
    const found = await cloud.find(recordSetsIn(zone_id), id, owner);
    if (!found) return null;
    if (imported && isZonesOwn(found)) throw notOurs(found);
    await noteReach(cloud, memory, owner, found.project_id);
    const records = found.records && speltAs(found.type, found.records, state.records ?? []);
    return { ...fromWire(schema, found), zone_id, project_id: found.project_id, records };
  },

  async update(cloud, { prior, values, changed, memory }) {
    const fields = { ...toWire(schema, values, changed), ...(changed.has("ttl") && { ttl: values.ttl || null }) };
    if (Object.keys(fields).length === 0) return;
    const { zone_id, id } = parseId(prior.id);
    const owner = await reach(cloud, { state: prior, memory });
    await cloud.update(recordSetsIn(zone_id), id, fields, owner);
    if (!values.disable_status_check) await settled(cloud, recordSetsIn(zone_id), id, owner);
  },

  async delete(cloud, deletion) {
    const { zone_id, id } = parseId(deletion.state.id);
    const kind = recordSetsIn(zone_id);
    const owner = await reach(cloud, deletion);
    try {
      await cloud.remove(kind, id, owner);
    } catch (error) {
      if (!isRefusal(error, 400)) throw error;
      const found = await cloud.find(kind, id, owner);
      // Inherited state may hold one. It goes with its zone, whose deletion it must not hold up.
      if (found && isZonesOwn(found)) return deletion.warn("The record set was left in place", notOurs(found).message);
      if (found && !error.reason.includes("deleting zone")) throw error;
    }
    if (!deletion.state.disable_status_check) await gone(cloud, kind, id, owner);
  },

  import(importId) {
    const { project_id, zone_id, id } = parseId(importId);
    return { id: `${zone_id}/${id}`, ...(project_id && { project_id }) };
  },
});

function parseId(text: string): { project_id?: string; zone_id: string; id: string } {
  const [, project_id, zone_id, id] = /^(?:([^/]+)\/)?([^/]+)\/([^/]+)$/.exec(text) ?? [];
  if (zone_id && id) return { project_id, zone_id, id };
  throw new Error(`The id must be ZONE_ID/SET_ID or PROJECT_ID/ZONE_ID/SET_ID; it is ${JSON.stringify(text)}.`);
}

function byNameAndType(kind: Kind<RecordSet>, owner: CallOptions): ByKey<RecordSet> {
  return {
    by: "key",
    around: (cloud, [fields]) => cloud.list(kind, { ...owner, query: nameFilter(fields?.name) }),
    holds: (found, { name, type }) => isSameName(found.name, name) && found.type === type,
    isAsSent: ({ type = null, records = [], description }, fields) =>
      areSameRecords(type, records, (fields.records ?? []) as string[]) &&
      (description ?? "") === (fields.description ?? ""),
  };
}

function labelOf({ type, name }: RecordSet): string {
  return `The ${type} record set of ${name}`;
}

function notOurs(found: RecordSet): Error {
  return new Error(
    `${labelOf(found)} is the zone's own. Designate keeps it, and lets nobody change or delete it. ` +
      "The data source openstack_dns_recordset_v2 reads it.",
  );
}
