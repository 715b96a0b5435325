// Mistral stores workflows here, checks only their outline, and runs none.
import { randomUUID } from "node:crypto";
import { parse } from "yaml";
import { isObject, type JsonObject } from "../../core/json.ts";
import { Table } from "../../core/table.ts";
import { type Call, type Caller, created, noContent, ok, owns, type Reply, under } from "../api/call.ts";
import { badRequest, conflict, fail, forbidden, notFound, unauthorized, unsupported } from "../api/errors.ts";
import { keystoneErrorReply, type Service } from "../api/service.ts";
import { str, timestamp } from "../api/values.ts";
import type { Region } from "../region.ts";

interface Workflow {
  readonly id: string;
  readonly name: string;
  readonly namespace: string;
  readonly project_id: string;
  readonly scope: string;
  readonly definition: string;
  readonly input: string;
  readonly tags: readonly string[];
  readonly created_at: string;
}

const FILTERS = ["name", "namespace", "project_id", "scope"] as const;

export function workflowServices(region: Region): Service[] {
  const workflows = new Table<Workflow>();

  function visible(call: Call): Workflow[] {
    const caller = callerOf(call);
    return workflows.all().filter(({ project_id, scope }) => scope === "public" || owns(caller, project_id));
  }

  function find(call: Call): Workflow {
    const [key, namespace] = [call.param("id"), call.query.get("namespace") ?? ""];
    return (
      visible(call).find((found) => found.id === key || (found.name === key && found.namespace === namespace)) ??
      fail(notFound(`Workflow not found [workflow_identifier=${key}, namespace=${namespace}]`))
    );
  }

  async function create(call: Call): Promise<Reply> {
    const { projectId: project_id } = callerOf(call);
    const definition = await call.request.text();
    const [namespace, scope] = [call.query.get("namespace") ?? "", call.query.get("scope") ?? "private"];
    const [name, spec] = outlineOf(definition);
    if (
      workflows.where("project_id", project_id).some((other) => other.name === name && other.namespace === namespace)
    ) {
      throw conflict(
        `Duplicate entry for WorkflowDefinition ['name', 'namespace', 'project_id']: ${name}, ${namespace}`,
      );
    }
    const workflow = workflows.add({
      id: randomUUID(),
      name,
      namespace,
      project_id,
      scope,
      definition,
      input: (Array.isArray(spec.input) ? spec.input : []).flatMap(describeInput).join(", "),
      tags: Array.isArray(spec.tags) ? spec.tags.map(str) : [],
      created_at: timestamp().replace("T", " ").replace("Z", ""),
    });
    return created({ workflows: [workflow] });
  }

  const versions = [{ id: "v2.0", status: "CURRENT", links: [{ rel: "self", href: `${region.url}/workflow/v2` }] }];
  return [
    {
      name: "workflow",
      catalog: { type: "workflowv2", name: "mistral", path: "/v2" },
      // A definition is sent as plain text.
      isRaw: true,
      openRoutes: { "GET /": () => ok({ versions }) },
      routes: under("/v2/workflows", {
        "GET ": (call) => {
          const found = visible(call).filter((one) => FILTERS.every((key) => matches(one[key], call.query.get(key))));
          return ok({ workflows: found });
        },
        "POST ": create,
        "GET /:id": (call) => ok(find(call)),
        "DELETE /:id": (call) => {
          const workflow = find(call);
          if (!owns(call.caller, workflow.project_id)) throw forbidden("Can not delete a workflow of another project.");
          workflows.delete(workflow);
          return noContent();
        },
      }),
      errorReply: (error) =>
        error.status === 401
          ? keystoneErrorReply(error)
          : { status: error.status, body: { faultstring: error.message } },
    },
  ];
}

function callerOf({ caller }: Call): Caller {
  return caller.projectId ? caller : fail(unauthorized());
}

function outlineOf(definition: string): [string, JsonObject] {
  let document: unknown;
  try {
    document = parse(definition, { logLevel: "error" });
  } catch {
    throw badRequest("Definition could not be parsed");
  }
  if (!isObject(document) || !("version" in document))
    throw badRequest("Invalid DSL: 'version' is a required property");
  const [[name, spec] = [], ...others] = Object.entries(document).filter(([key]) => key !== "version");
  if (others.length > 0) throw unsupported("more than one workflow in a definition");
  if (!name || !isObject(spec) || !isObject(spec.tasks))
    throw badRequest("Invalid DSL: 'tasks' is a required property");
  return [name, spec];
}

function describeInput(input: unknown): string[] {
  return isObject(input) ? Object.entries(input).map(([name, value]) => `${name}="${str(value)}"`) : [str(input)];
}

function matches(value: string, filter: string | null): boolean {
  if (filter === null) return true;
  if (/^(neq|lte?|gte?|n?in|has):/.test(filter)) throw unsupported("a filter other than equality");
  return value === filter.replace(/^eq:/, "");
}
