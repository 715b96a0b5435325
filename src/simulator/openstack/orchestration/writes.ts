import { randomUUID } from "node:crypto";
import { isObject, type JsonObject } from "../../core/json.ts";
import type { Call } from "../api/call.ts";
import { badRequest, conflict, fail, unsupported } from "../api/errors.ts";
import { str, timestamp } from "../api/values.ts";
import { Deployment } from "./deployment.ts";
import { type Heat, pseudoParameters, type Settings, type Stack } from "./state.ts";
import { type Definition, invalid, mapping, parseEnvironment, parseTemplate, truthOf } from "./template.ts";

const UNSUPPORTED = ["template_url", "environment_files", "files_container", "adopt_stack_data", "clear_parameters"];

export function createStack(heat: Heat, call: Call): Stack {
  const body = bodyOf(call);
  const stack_name = str(body.stack_name ?? fail(badRequest("No stack name specified")));
  const definition = definitionOf(body);
  const settings = settingsOf(body, { disable_rollback: true, timeout_mins: null, tags: [] });
  const identity = { id: randomUUID(), stack_name, project: call.caller.projectId };
  if (heat.named(identity.project, stack_name)) {
    throw conflict(`The Stack (${stack_name}) already exists.`, "StackExists");
  }
  if (!/^[a-zA-Z][\w.-]{0,254}$/.test(stack_name)) {
    throw invalid(
      `Invalid stack name ${stack_name} must contain only alphanumeric or "_-." characters, must start with alpha and ` +
        "must be 255 characters or less.",
    );
  }

  const deployment = new Deployment(definition, pseudoParameters(identity));
  const stack = heat.stacks.add({
    ...identity,
    ...settings,
    stack_status: "INIT_COMPLETE",
    stack_status_reason: "",
    creation_time: timestamp(),
    updated_time: null,
    deletion_time: null,
    deployment,
    events: [],
  });
  const empty = definitionOf({ template: { heat_template_version: definition.template.heat_template_version } });
  heat.converge(stack, "CREATE", deployment, new Deployment(empty, pseudoParameters(identity)));
  return stack;
}

/** A PUT says all that the stack is to be, and a PATCH what is to differ. */
export function updateStack(heat: Heat, call: Call, stack: Stack): void {
  const body = bodyOf(call);
  if (stack.stack_status.startsWith("DELETE")) {
    throw badRequest("Updating a stack when it is deleting is not supported.", "NotSupported");
  }
  const before = stack.deployment;
  const isPatch = call.request.method === "PATCH";
  const definition = isPatch ? patched(before.definition, body) : definitionOf(body);
  const settings = settingsOf(body, { ...stack, tags: isPatch ? stack.tags : [] });
  const deployment = new Deployment(definition, pseudoParameters(stack), before);
  heat.converge(heat.stacks.update(stack, settings), "UPDATE", deployment, before);
}

function bodyOf({ body }: Call): JsonObject {
  if (!isObject(body)) throw badRequest("The server could not comply with the request since it is malformed.");
  const stray = UNSUPPORTED.find((key) => (body[key] as { length?: number } | null | undefined)?.length);
  if (stray) throw unsupported(stray);
  return body;
}

function definitionOf({ template, environment, parameters, files }: JsonObject): Definition {
  return {
    template: parseTemplate(template),
    environment: parseEnvironment(environment, parameters),
    files: Object.fromEntries(Object.entries(mapping(files)).map(([name, text]) => [name, str(text)])),
  };
}

function patched(old: Definition, body: JsonObject): Definition {
  const { template, environment, files } = definitionOf({ template: old.template, ...body });
  const parameters = Object.entries({ ...old.environment.parameters, ...environment.parameters });
  return {
    template,
    files: { ...old.files, ...files },
    environment: {
      parameters: Object.fromEntries(parameters.filter(([name]) => Object.hasOwn(mapping(template.parameters), name))),
      parameter_defaults: { ...old.environment.parameter_defaults, ...environment.parameter_defaults },
      resource_registry: { ...old.environment.resource_registry, ...environment.resource_registry },
    },
  };
}

function settingsOf({ disable_rollback, timeout_mins, tags }: JsonObject, otherwise: Settings): Settings {
  const minutes = Number(timeout_mins ?? 0);
  if (!Number.isInteger(minutes) || minutes < 0) throw badRequest("Only integer is acceptable by 'timeout_mins'.");
  // An empty text is one empty tag.
  const given = typeof tags === "string" ? tags.split(",") : tags;
  return {
    disable_rollback: truthOf(disable_rollback) ?? otherwise.disable_rollback,
    timeout_mins: minutes || otherwise.timeout_mins,
    tags: Array.isArray(given) ? given.map(str) : otherwise.tags,
  };
}
