import type { Reading, Update } from "../../../sdk/index.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { callStack, findStack, type Stack, stacksNamed, WITHOUT_OUTPUTS } from "./api.ts";
import { bundleOf } from "./bundle.ts";
import { createStack, settingsOf } from "./create.ts";
import { planStack, renamingRefused } from "./plan.ts";
import { readStack } from "./read.ts";
import { type StackSchema, schema } from "./schema.ts";
import { awaitIdle, stackFailure } from "./status.ts";

const CONTENT = ["template_opts", "environment_opts", "parameters"] as const;
const SENT = [...CONTENT, "disable_rollback", "timeout", "tags"] as const;

export const stack: OpenStackResource = openstackResource({
  type: "openstack_orchestration_stack_v1",
  description: "The resources of a Heat template.",
  schema,
  // As long as Heat itself allows by default.
  timeouts: { create: "60m", update: "60m", delete: "60m" },
  derived: {
    status: SENT,
    status_reason: [...SENT, "status"],
    updated_time: [...SENT, "status"],
    outputs: [...CONTENT, "status"],
    description: ["template_opts", "status"],
    template_description: ["template_opts", "status"],
  },
  plan: planStack,
  create: createStack,
  read: readStack,
  update: updateStack,
  delete: deleteStack,
});

async function updateStack(cloud: Cloud, { prior, values, changed, memory, save }: Update<StackSchema>): Promise<void> {
  if (changed.has("name")) throw renamingRefused(prior.name);
  const isWhole = memory.isUpdateUnfinished || CONTENT.some((name) => changed.has(name));
  const { fields, secrets } = isWhole ? await bundleOf(cloud, values) : { fields: undefined, secrets: [] };
  // A patch keeps the template, so that a new tag does not bring in whatever has become of a file or a URL.
  const call = fields
    ? ({ method: "PUT", body: { ...fields, ...settingsOf(values) }, secrets } as const)
    : ({ method: "PATCH", body: { ...settingsOf(values), tags: values.tags?.join(",") }, repeatable: true } as const);

  // Heat would abandon whatever is under way.
  const before = await awaitIdle(cloud, { id: prior.id, stack_name: prior.name }, "ready for an update");
  await cloud.whileBusy(
    () => callStack(cloud, before, call),
    ({ type }) => type === "ActionInProgress",
  );
  memory.isUpdateUnfinished = true;
  save({
    template_opts: values.template_opts,
    environment_opts: values.environment_opts,
    parameters: values.parameters,
  });

  const after = await awaitIdle(cloud, before, "updated");
  if (after.stack_status !== "UPDATE_COMPLETE") throw await stackFailure(cloud, after, "updated", secrets);
}

async function deleteStack(cloud: Cloud, { state }: Reading<StackSchema>): Promise<void> {
  const found = await findStack(cloud, state.id, state.name, WITHOUT_OUTPUTS);
  if (!found || isDeleted(found)) return;
  const kind = stacksNamed(found.stack_name);
  await cloud.remove(kind, found.id);
  const survivor = await cloud.waitFor(`stack ${found.stack_name} to be deleted`, async () => {
    const now = await cloud.find(kind, found.id, { query: WITHOUT_OUTPUTS });
    if (!now || isDeleted(now)) return null;
    return now.stack_status === "DELETE_FAILED" ? now : undefined;
  });
  if (survivor) throw await stackFailure(cloud, survivor, "deleted");
}

/** Its name is free only once it has a deletion time, which follows the status. */
function isDeleted({ stack_status, deletion_time }: Stack): boolean {
  return stack_status === "DELETE_COMPLETE" && deletion_time !== null;
}
