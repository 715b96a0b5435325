import { type Field, fromWire, int, string, toWire } from "../../../sdk/index.ts";
import { between, isNotEmpty } from "../checks.ts";
import type { Call, Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { inAllProjects, isOtherProject } from "./projects.ts";

function limit(description: string): Field<number | null> {
  return int(`${description} -1 is no limit.`)
    .optional()
    .computed()
    .check(between(-1, 2 ** 31 - 1));
}

const limits = {
  zones: limit("The number of zones."),
  zone_recordsets: limit("The number of record sets in one zone."),
  zone_records: limit("The number of records in one zone."),
  recordset_records: limit("The number of records in one set."),
  api_export_size: limit("The number of record sets in a zone that the API will export."),
};

const schema = {
  project_id: string("The project's id.").required().replaces().local().check(isNotEmpty),
  ...limits,
};

export const quota: OpenStackResource = openstackResource({
  type: "openstack_dns_quota_v2",
  description:
    "A project's DNS quotas, which an administrator sets. Limits that are left out stay as they are, and so do all " +
    "when it is destroyed.",
  schema,

  plan({ config, planned }) {
    // Elsewhere a 0 in a computed argument means "no opinion". Here it forbids.
    for (const name of Object.keys(limits) as (keyof typeof limits)[]) if (config[name] === 0) planned[name] = 0;
  },

  async create(cloud, { values, save }) {
    await setLimits(cloud, values.project_id, toWire(schema, values));
    save({ id: `${values.project_id}/${cloud.region}` });
  },

  async read(cloud, { state }) {
    const { project_id } = parseId(state.id);
    return { ...fromWire(schema, await callFor(cloud, project_id, { method: "GET" })), project_id };
  },

  update: (cloud, { values, changed }) => setLimits(cloud, values.project_id, toWire(schema, values, changed)),

  // Designate can only reset all of a project's limits, those that others set too.
  delete: async () => {},

  import: parseId,
});

function parseId(id: string): { project_id: string; region?: string } {
  const [, project_id, region] = /^([^/]+)(?:\/(.*))?$/.exec(id) ?? [];
  if (!project_id) throw new Error(`The id must be PROJECT_ID or PROJECT_ID/REGION; it is ${JSON.stringify(id)}.`);
  return { project_id, ...(region && { region }) };
}

async function setLimits(cloud: Cloud, project: string, body: object): Promise<void> {
  if (Object.keys(body).length > 0) await callFor(cloud, project, { method: "PATCH", body, repeatable: true });
}

async function callFor(cloud: Cloud, project: string, call: Omit<Call, "path">): Promise<object> {
  const options = (await isOtherProject(cloud, project)) ? inAllProjects() : {};
  return cloud.call<object>("dns", { ...call, ...options, path: ["quotas", project] });
}
