import { callStack, stacks } from "../orchestration/api.ts";
import type { Survey } from "./survey.ts";

interface StackResource {
  readonly resource_type?: string;
  readonly physical_resource_id?: string;
}

/** Heat's default limit is 5. */
const NESTED_DEPTH = 10;
/** These take the id of an object that they did not make. */
const LINKS = /(Attachment|Association)$/;

/** By id, the name of the stack that manages an object. A second manager would fight with Heat over it. */
export async function stackedObjects(survey: Survey): Promise<ReadonlyMap<string, string>> {
  const { cloud, projectId } = survey;
  const owners = new Map<string, string>();
  if (!(await survey.offers("orchestration"))) return owners;
  const all = await cloud.list(stacks, { query: { show_hidden: true } });
  for (const stack of all.filter(({ project = projectId }) => project === projectId)) {
    const call = { method: "GET", query: { nested_depth: NESTED_DEPTH } } as const;
    const { resources = [] } = await callStack<{ resources?: StackResource[] }>(cloud, stack, call, "resources");
    for (const { resource_type = "", physical_resource_id } of resources) {
      if (physical_resource_id && !LINKS.test(resource_type)) owners.set(physical_resource_id, stack.stack_name);
    }
  }
  return owners;
}
