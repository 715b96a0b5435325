import { fromWire, set, string, toWire } from "../../../sdk/index.ts";
import type { Kind } from "../client/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../declare.ts";
import { onlyMatch } from "../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../search.ts";

const workflows: Kind<{ readonly id: string; readonly created_at?: string }> = {
  service: "workflow",
  noun: "workflow",
  path: ["workflows"],
  plural: "workflows",
};

const schema = {
  id,
  name: filter(string("The name.")),
  namespace: filter(string("The namespace. Unless it is set, all are searched.")),
  project_id: filter(string("The project that owns it.")),
  definition: string("Its text, in Mistral's language.").computed(),
  input: string("Its inputs and their defaults, separated by commas.").computed(),
  scope: string("`private`, or `public` if every project can use it.").computed(),
  tags: set(string(), "Its tags.").computed(),
  created_at: string("When it was made, in RFC 3339.").computed(),
};

export const workflowData: OpenStackDataSource = openstackDataSource({
  type: "openstack_workflow_workflow_v2",
  description: "Finds one Mistral workflow.",
  schema,
  async read(cloud, { config }) {
    const query = { name: exactly(config.name), namespace: exactly(config.namespace) };
    const found = (await cloud.list(workflows, { query })).filter((one) => hasValues(one, toWire(schema, config)));
    const workflow = onlyMatch(found, workflows.noun, criteriaOf(config));
    // Mistral gives UTC as "2025-04-02 10:00:00".
    return { ...fromWire(schema, workflow), created_at: workflow.created_at?.replace(/ ([\d:.]+)$/, "T$1Z") };
  },
});

/** Mistral would read a text such as "neq:a" as a comparison. */
function exactly(text: string | null): string | undefined {
  return text ? `eq:${text}` : undefined;
}
