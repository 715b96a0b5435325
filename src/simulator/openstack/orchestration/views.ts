import { type JsonObject, omit, pick } from "../../core/json.ts";
import { str } from "../api/values.ts";
import type { Heat, Stack } from "./state.ts";
import { isHidden, member } from "./template.ts";

const MASK = "******";

export function urlOf({ region }: Heat, { project, stack_name, id }: Stack): string {
  return `${region.url}/orchestration/v1/${project}/stacks/${stack_name}/${id}`;
}

export function summaryOf(heat: Heat, stack: Stack): JsonObject {
  return {
    ...omit(stack, "project", "deployment", "events", "disable_rollback", "timeout_mins"),
    description: stack.deployment.definition.template.description ?? "No description",
    links: [{ rel: "self", href: urlOf(heat, stack) }],
  };
}

export function detailOf(heat: Heat, stack: Stack, hasOutputs: boolean): JsonObject {
  const { definition, parameters, outputs } = stack.deployment;
  const summary = summaryOf(heat, stack);
  const asText = (name: string, value: unknown): string => {
    const type = member(member(definition.template.parameters, name), "type");
    if (type === "json") return JSON.stringify(value);
    return Array.isArray(value) ? value.join(",") : str(value);
  };
  const texts = Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, asText(name, value)]));
  return {
    ...summary,
    ...pick(stack, "disable_rollback", "timeout_mins"),
    template_description: summary.description,
    capabilities: [],
    notification_topics: [],
    parameters: masked(stack, texts),
    ...(hasOutputs && !stack.deletion_time && { outputs }),
  };
}

export function environmentOf(stack: Stack): JsonObject {
  const { parameters, parameter_defaults, resource_registry } = stack.deployment.definition.environment;
  return {
    parameters: masked(stack, parameters),
    parameter_defaults: masked(stack, parameter_defaults),
    resource_registry: { resources: {}, ...resource_registry },
    event_sinks: [],
    encrypted_param_names: [],
  };
}

function masked({ deployment }: Stack, parameters: JsonObject): JsonObject {
  const { template } = deployment.definition;
  return Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, isHidden(template, name) ? MASK : value]),
  );
}
