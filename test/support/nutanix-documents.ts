import { existsSync, readFileSync } from "node:fs";
import { OpenApi, type SentRequest, specPath } from "./openapi.ts";

const V3_ROOT = "/api/nutanix/v3";
const documents = new Map();

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function content(schema) {
  return schema && { "application/json": { schema } };
}

/** The v3 document is Swagger 2.0, and lists its enums under a name of its own. */
function readV3(file: string) {
  const swagger = JSON.parse(readFileSync(file, "utf8").replaceAll('"x-ntnx-enum"', '"enum"'));
  function operation({ parameters = [], responses = {} }) {
    const all = parameters.map((each) => (each.$ref ? swagger.parameters[each.$ref.split("/").pop()] : each));
    const body = all.find((each) => each.in === "body");
    return {
      parameters: all
        .filter((each) => each !== body)
        .map(({ name, in: place, required, ...schema }) => ({ name, in: place, required, schema })),
      requestBody: body && { required: body.required, content: content(body.schema) },
      responses: mapValues(responses, ({ schema }) => ({ content: content(schema) })),
    };
  }
  const paths = Object.entries(swagger.paths).map(([path, item]) => [
    V3_ROOT + path,
    mapValues(item, (value, key) => (key === "parameters" ? operation(item).parameters : operation(value))),
  ]);
  return new OpenApi({ definitions: swagger.definitions, paths: Object.fromEntries(paths) });
}

/** Undefined if there is none for the path's namespace and version. */
function documentOf(path: string) {
  const [, , namespace, version] = path.split("/");
  const isV3 = path.startsWith(V3_ROOT);
  const file = specPath("nutanix", isV3 ? "prism-central-v3.swagger.json" : `${namespace}-${version}.derived.json`);
  if (!documents.has(file) && existsSync(file)) documents.set(file, isV3 ? readV3(file) : OpenApi.read(file));
  return documents.get(file);
}

export function requestFaults(sent: SentRequest): string[] {
  const faults = documentOf(sent.path)?.checkRequest(sent) ?? ["no document has this namespace and version"];
  // The document describes an image's bytes as if they were JSON.
  return sent.path.endsWith("/file") ? faults.filter((fault) => !/^(the )?request/.test(fault)) : faults;
}

export function replyFaults(sent: SentRequest, status: number, text: string): string[] {
  // The documents give no success without a body, and no error for some v3 operations.
  if (status < 300 && text === "") return [];
  const reply = JSON.parse(text);
  // The recordings show that a v3 write is answered with a task in place of the documented status.
  if (status === 202 && reply.status?.execution_context?.task_uuid) delete reply.status;
  const faults = documentOf(sent.path)?.checkReply(sent, status, JSON.stringify(reply)) ?? [];
  return status < 400 ? faults : faults.filter((fault) => !fault.startsWith("the document has no status"));
}
