import { fromWire, int, map, set, string, toWire } from "../../../sdk/index.ts";
import { between } from "../checks.ts";
import type { ByKey, CallOptions } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { collision } from "../errors.ts";
import { expandValueSpecs, value_specs } from "../value-specs.ts";
import { type Zone, zones } from "./api.ts";
import { domainName, isSameName, nameFilter } from "./names.ts";
import { actingFor, noteReach, reach } from "./projects.ts";
import { gone, settled, statusCheck } from "./status.ts";
import { createUnique } from "./unique.ts";

/** A subzone needs no reference to its parent, so the engine may be deleting both at once. */
const SUBZONE_PATIENCE_MS = 60_000;

const schema = {
  name: domainName("The zone's name, with the final dot.").required().replaces(),
  type: string("Whether the zone is kept here, or copied from `masters`. `PRIMARY` unless set.")
    .optional()
    .computed()
    .oneOf("PRIMARY", "SECONDARY")
    .replaces(),
  email: string("The contact in the SOA record. A primary zone needs it, and a secondary cannot set it.")
    .optional()
    .computed(),
  ttl: int("The seconds for which records without a TTL of their own are cached. Not for a secondary zone.")
    .optional()
    .computed()
    .check(between(0, 2 ** 31 - 1)),
  description: string("A description of up to 160 characters.").optional(),
  masters: set(
    string().comparedAs((master) => master.toLowerCase().replace(/^([^:]*):53$/, "$1")),
    "The servers that a secondary zone is copied from, as `HOST` or `HOST:PORT`.",
  ).optional(),
  attributes: map(
    string(),
    "Hints for choosing a new zone's pool of name servers. An edit does not move it.",
  ).optional(),
  project_id: string("The owner. Only an administrator can name another project.")
    .optional()
    .computed()
    .replaces()
    .local(),
  disable_status_check: statusCheck("the name servers"),
  value_specs,
};

export const zone: OpenStackResource = openstackResource({
  type: "openstack_dns_zone_v2",
  description: "A DNS zone. Deleting it deletes all its records, whoever made them.",
  schema,

  plan({ prior, isReplaced, warn }) {
    if (!isReplaced()) return;
    warn(
      "Replacing the zone deletes its records",
      `Only those record sets of ${prior?.name} that are in a configuration will be made again.`,
    );
  },

  async create(cloud, { values, save }) {
    const owner = await actingFor(cloud, values.project_id);
    const importIdOf = (id: string): string => (owner.headers ? `${id}:${values.project_id}` : id);
    const fields = { ...toWire(schema, values), ...expandValueSpecs(values.value_specs) };
    const { id } = await createUnique(cloud, zones, fields, {
      ...owner,
      proof: byName(owner),
      importIdOf,
      taken: (holder) => collision(`Zone ${holder.name}`, importIdOf(holder.id)),
    });
    save({ id });
    if (!values.disable_status_check) await settled(cloud, zones, id, owner);
  },

  async read(cloud, reading) {
    const owner = await reach(cloud, reading);
    const found = await cloud.find(zones, reading.state.id, owner);
    if (!found) return null;
    await noteReach(cloud, reading.memory, owner, found.project_id);
    return { ...fromWire(schema, found), project_id: found.project_id };
  },

  async update(cloud, { prior, values, changed, memory }) {
    const fields = toWire(schema, values, changed);
    if (Object.keys(fields).length === 0) return;
    const owner = await reach(cloud, { state: prior, memory });
    await cloud.update(zones, prior.id, fields, owner);
    if (!values.disable_status_check) await settled(cloud, zones, prior.id, owner);
  },

  async delete(cloud, deletion) {
    const { id, disable_status_check } = deletion.state;
    const owner = await reach(cloud, deletion);
    const remove = (): Promise<void> => cloud.remove(zones, id, owner);
    await cloud.whileBusy(remove, ({ type }) => type === "zone_has_sub_zone", SUBZONE_PATIENCE_MS);
    if (!disable_status_check) await gone(cloud, zones, id, owner);
  },

  import(importId) {
    const [, id, project_id] = /^([^:/]+)(?:[:/]([^:/]+))?$/.exec(importId) ?? [];
    if (!id) throw new Error(`The id must be ZONE_ID or ZONE_ID:PROJECT_ID; it is ${JSON.stringify(importId)}.`);
    return { id, ...(project_id && { project_id }) };
  },
});

function byName(owner: CallOptions): ByKey<Zone> {
  return {
    by: "key",
    around: (cloud, [fields]) => cloud.list(zones, { ...owner, query: nameFilter(fields?.name) }),
    holds: (found, { name }) => isSameName(found.name, name),
  };
}
