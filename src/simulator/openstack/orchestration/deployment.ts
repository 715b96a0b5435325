import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../core/json.ts";
import { badRequest, fail, unsupported } from "../api/errors.ts";
import { str } from "../api/values.ts";
import { type Outcome, RESOURCE_TYPES } from "./resource-types.ts";
import { type Definition, invalid, mapping, member, parameterValues, parseTemplate } from "./template.ts";

interface Resource extends Outcome {
  readonly id: string;
  readonly type: string;
  readonly properties: JsonObject;
  readonly nested?: Deployment;
}

export interface Output {
  readonly output_key: string;
  readonly output_value: unknown;
  readonly description: unknown;
}

const DEEPEST_NESTING = 5;
const OTHER_FUNCTIONS = [
  ...[
    "contains",
    "digest",
    "filter",
    "if",
    "list_concat",
    "list_concat_unique",
    "make_url",
    "map_merge",
    "map_replace",
  ],
  ...["repeat", "resource_facade", "str_replace_strict", "str_replace_vstrict", "str_split", "yaql"],
];

/** What a definition comes to, worked out at once. It throws what Heat would refuse before it starts. */
export class Deployment {
  readonly definition: Definition;
  readonly parameters: JsonObject;
  readonly outputs: readonly Output[];
  readonly #resources = new Map<string, Resource>();
  readonly #underWay = new Set<string>();
  readonly #pseudo: JsonObject;
  readonly #depth: number;
  #before: ReadonlyMap<string, Resource> | undefined;

  /** `pseudo` has parameters such as `OS::stack_id`. A resource of `before` stays as it is if its properties do. */
  constructor(definition: Definition, pseudo: JsonObject, before?: Deployment, depth = 0) {
    const { template, environment } = definition;
    this.definition = definition;
    this.parameters = {
      ...pseudo,
      ...parameterValues(template, environment.parameters, environment.parameter_defaults),
    };
    this.#pseudo = pseudo;
    this.#depth = depth;
    if (before) this.#before = before.#resources;
    for (const name of Object.keys(mapping(template.resources))) this.#resource(name);
    this.#before = undefined;
    this.outputs = Object.entries(mapping(template.outputs)).map(([output_key, output]) => ({
      output_key,
      output_value: this.#resolve(member(output, "value")) ?? null,
      description: member(output, "description") ?? "No description given",
    }));
  }

  get failure(): string | undefined {
    return [...this.#resources.values()].find(({ failure }) => failure)?.failure;
  }

  /** Its resources, and those of nested templates down to `depth`. */
  list(depth: number): JsonObject[] {
    return [...this.#resources].flatMap(([name, { id, type, nested, failure }]) => [
      {
        resource_name: name,
        logical_resource_id: name,
        physical_resource_id: id,
        resource_type: type,
        resource_status: failure ? "CREATE_FAILED" : "CREATE_COMPLETE",
      },
      ...((depth > 0 && nested?.list(depth - 1)) || []),
    ]);
  }

  #resource(name: string): Resource {
    const known = this.#resources.get(name);
    if (known) return known;
    const snippet =
      member(this.definition.template.resources, name) ??
      fail(badRequest(`The specified reference "${name}" is incorrect.`, "InvalidTemplateReference"));
    if (this.#underWay.has(name)) throw badRequest("Circular Dependency Found", "CircularDependencyException");
    this.#underWay.add(name);

    const written = String(member(snippet, "type") ?? fail(invalid(`Resource ${name} is missing "type"`)));
    const type = String(member(this.definition.environment.resource_registry, written) ?? written);
    const resource = this.#build(name, type, mapping(this.#resolve(member(snippet, "properties"))));
    this.#resources.set(name, resource);
    return resource;
  }

  #build(name: string, type: string, properties: JsonObject): Resource {
    const old = this.#before?.get(name);
    if (/\.(yaml|template)$/.test(type)) {
      const nested = this.#nest(type, properties, old?.nested);
      const attributes = Object.fromEntries(nested.outputs.map((output) => [output.output_key, output.output_value]));
      return { id: old?.id ?? randomUUID(), type, properties, nested, attributes, failure: nested.failure };
    }
    if (old?.type === type && !old.failure && isDeepStrictEqual(old.properties, properties)) return old;
    const run =
      RESOURCE_TYPES.get(type) ??
      fail(unsupported(`the resource type ${type}, but only ${[...RESOURCE_TYPES.keys()].join(", ")} and templates`));
    return { id: randomUUID(), type, properties, ...run(properties, name) };
  }

  #nest(file: string, parameters: JsonObject, before: Deployment | undefined): Deployment {
    if (this.#depth >= DEEPEST_NESTING) throw invalid(`Recursion depth exceeds ${DEEPEST_NESTING}.`);
    const { files, environment } = this.definition;
    const template = parseTemplate(member(files, file) ?? fail(invalid(`Could not fetch remote template "${file}"`)));
    const definition = { template, files, environment: { ...environment, parameters } };
    return new Deployment(definition, this.#pseudo, before, this.#depth + 1);
  }

  #resolve(snippet: unknown): unknown {
    if (Array.isArray(snippet)) return snippet.map((item) => this.#resolve(item));
    if (!isObject(snippet)) return snippet;
    const entries = Object.entries(snippet).map(([key, value]) => [key, this.#resolve(value)] as const);
    const [only] = entries;
    return only && entries.length === 1 ? this.#call(...only) : Object.fromEntries(entries);
  }

  /** A mapping with one key may be a function's call. */
  #call(name: string, argument: unknown): unknown {
    const [first, ...rest] = Array.isArray(argument) ? argument : [argument];
    switch (name) {
      case "get_param":
        if (!Object.hasOwn(this.parameters, str(first))) throw invalid(`The Parameter (${first}) was not provided.`);
        return descend(this.parameters, [first, ...rest]) ?? "";
      case "get_attr":
        return descend(this.#resource(str(first)).attributes, rest);
      case "get_resource":
        return this.#resource(str(first)).id;
      case "get_file":
        return (
          member(this.definition.files, str(first)) ??
          fail(invalid(`No content found in the "files" section for get_file path: ${first}`))
        );
      case "list_join":
        return rest.flat().map(asText).join(str(first));
      case "str_replace":
        return replaceAll(str(member(argument, "template")), mapping(member(argument, "params")));
      default:
        if (OTHER_FUNCTIONS.includes(name)) throw unsupported(`the template function ${name}`);
        return { [name]: argument };
    }
  }
}

function descend(value: unknown, path: readonly unknown[]): unknown {
  return path.reduce((part, key) => (Array.isArray(part) ? part[Number(key)] : member(part, str(key))), value);
}

function asText(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : str(value ?? "");
}

/** Longer keys go first, and what has been put in is not searched again. */
function replaceAll(text: string, params: JsonObject): string {
  const [key] = Object.keys(params).sort((a, b) => b.length - a.length);
  if (!key) return text;
  const { [key]: value, ...others } = params;
  return text
    .split(key)
    .map((part) => replaceAll(part, others))
    .join(asText(value));
}
