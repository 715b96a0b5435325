// Parses templates and environments, and gives parameters their values.
import { parse } from "yaml";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type ApiError, badRequest, fail, unsupported } from "../api/errors.ts";
import { str } from "../api/values.ts";

export interface Environment {
  readonly parameters: JsonObject;
  readonly parameter_defaults: JsonObject;
  readonly resource_registry: JsonObject;
}

/** All that a request says a stack is to be. */
export interface Definition {
  readonly template: JsonObject;
  readonly environment: Environment;
  readonly files: Readonly<Record<string, string>>;
}

const VERSIONS = [
  ...["2013-05-23", "2014-10-16", "2015-04-30", "2015-10-15", "2016-04-08", "2016-10-14", "2017-02-24", "2017-09-01"],
  ...["2018-03-02", "2018-08-31", "2021-04-16", "newton", "ocata", "pike", "queens", "rocky", "wallaby"],
];
const SECTIONS = ["heat_template_version", "description", "parameter_groups", "parameters", "resources", "outputs"];
const ENVIRONMENT_SECTIONS = [
  ...["parameters", "parameter_defaults", "resource_registry"],
  ...["encrypted_param_names", "event_sinks", "parameter_merge_strategies"],
];

export function invalid(message: string): ApiError {
  return badRequest(message, "StackValidationFailed");
}

export function mapping(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function member(object: unknown, key: string): unknown {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Heat's YAML takes `yes` and `no` for truth values too. */
export function truthOf(value: unknown): boolean | undefined {
  if (/^(t|true|on|y|yes|1)$/i.test(String(value))) return true;
  return /^(f|false|off|n|no|0)$/i.test(String(value)) ? false : undefined;
}

function parseMapping(source: unknown, noun: string): JsonObject {
  let document = source;
  try {
    // JSON has no way to say that a part contains itself, so this refuses such aliases.
    if (typeof source === "string") {
      document = JSON.parse(JSON.stringify(parse(source, { merge: true, uniqueKeys: false, logLevel: "error" }) ?? {}));
    }
  } catch {
    throw badRequest(`${noun} not in valid format: Error parsing ${noun.toLowerCase()}`);
  }
  return isObject(document) ? document : fail(badRequest(`${noun} not in valid format: It is not a YAML mapping.`));
}

export function parseTemplate(source: unknown): JsonObject {
  const template = parseMapping(source ?? fail(badRequest("No template specified")), "Template");
  if ("HeatTemplateFormatVersion" in template || "AWSTemplateFormatVersion" in template) {
    throw unsupported("CloudFormation templates");
  }
  const version =
    template.heat_template_version ??
    fail(badRequest("Template not in valid format: Template format version not found."));
  if (!VERSIONS.includes(String(version))) {
    throw badRequest(
      `The template version is invalid: "heat_template_version: ${version}". "heat_template_version" should be one ` +
        `of: ${VERSIONS.join(", ")}`,
      "InvalidTemplateVersion",
    );
  }
  const stray = Object.keys(template).find((key) => !SECTIONS.includes(key));
  if (stray === "conditions") throw unsupported("conditions in a template");
  if (stray !== undefined) throw invalid(`The template section is invalid: ${stray}`);
  return template;
}

export function parseEnvironment(source: unknown, parameters: unknown): Environment {
  const given = parseMapping(source ?? {}, "Environment");
  const stray = Object.keys(given).find((key) => !ENVIRONMENT_SECTIONS.includes(key));
  if (stray !== undefined)
    throw badRequest(`Environment not in valid format: environment has wrong section "${stray}"`);
  return {
    parameters: { ...mapping(given.parameters), ...mapping(parameters) },
    parameter_defaults: mapping(given.parameter_defaults),
    resource_registry: mapping(given.resource_registry),
  };
}

export function isHidden(template: JsonObject, name: string): boolean {
  return truthOf(member(member(template.parameters, name), "hidden")) === true;
}

/** Each parameter's value, in its type. Constraints are not checked. */
export function parameterValues(template: JsonObject, given: JsonObject, defaults: JsonObject): JsonObject {
  const declared = mapping(template.parameters);
  const stray = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  if (stray !== undefined)
    throw badRequest(`The Parameter (${stray}) was not defined in template.`, "UnknownUserParameter");
  return Object.fromEntries(
    Object.entries(declared).map(([name, schema]) => {
      const value =
        member(given, name) ??
        member(defaults, name) ??
        member(schema, "default") ??
        fail(badRequest(`The Parameter (${name}) was not provided.`, "UserParameterMissing"));
      return [name, convert(value, member(schema, "type"), (why) => invalid(`Parameter '${name}' is invalid: ${why}`))];
    }),
  );
}

export function convert(value: unknown, type: unknown, refusal: (why: string) => Error): unknown {
  switch (type) {
    case "string":
      return str(value);
    case "number":
      return /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(String(value))
        ? Number(value)
        : fail(refusal(`could not convert string to float: '${value}'`));
    case "boolean":
      return truthOf(value) ?? fail(refusal(`Unrecognized value '${value}'`));
    case "comma_delimited_list":
      if (Array.isArray(value)) return value.map(str);
      return value === "" ? [] : str(value).split(",");
    case "json":
      try {
        return typeof value === "string" && value !== "" ? JSON.parse(value) : value;
      } catch {
        throw refusal("Value must be valid JSON");
      }
    default:
      throw badRequest(`Invalid type (${str(type)})`, "InvalidSchemaError");
  }
}
