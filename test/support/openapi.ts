import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";

/** A file or folder among the vendors' documents, which are not in the repository. Undefined without them. */
export function specPath(...parts: string[]) {
  return process.env.FREEHOLD_SPECS ? join(process.env.FREEHOLD_SPECS, ...parts) : undefined;
}

export interface SentRequest {
  method: string;
  /** With the query string. */
  path: string;
  /** Empty if there is none. */
  body: string;
}

const INTEGER_RANGES = {
  uint8: [0, 2 ** 8 - 1],
  uint16: [0, 2 ** 16 - 1],
  uint32: [0, 2 ** 32 - 1],
  uint64: [0, 2 ** 64],
};

/** An OpenAPI 3.0 document that judges requests and replies. Each schema is compiled when it is first needed. */
export class OpenApi {
  #document;
  #routes;
  #validators = new Map();
  #ajv = new Ajv({
    strict: false,
    logger: false,
    validateSchema: false,
    inlineRefs: false,
    unicodeRegExp: false,
    code: { optimize: false },
  });

  static read(file: string) {
    return new OpenApi(JSON.parse(readFileSync(file, "utf8")));
  }

  constructor(document) {
    this.#document = document;
    addFormats(this.#ajv);
    this.#ajv.addFormat("ip", (text) => ["ipv4", "ipv6"].some((format) => this.#ajv.formats[format].test(text)));
    // The stock check of base64 is a regular expression that accepts any text with one good line.
    this.#ajv.addFormat("byte", (text) => Buffer.from(text, "base64").toString("base64") === text);
    for (const [format, [min, max]] of Object.entries(INTEGER_RANGES)) {
      this.#ajv.addFormat(format, { type: "number", validate: (value) => min <= value && value <= max });
    }
    // A literal segment wins over a parameter.
    this.#routes = Object.keys(document.paths)
      .map((template) => ({ template, segments: template.split("/") }))
      .sort((a, b) => a.template.split("{").length - b.template.split("{").length);
  }

  /** What the document has against a request: its path, method, parameters and body. */
  checkRequest(request: SentRequest): string[] {
    const found = this.#find(request);
    if (!found) return ["the document has no such operation"];
    const { operation, parameters, values } = found;
    const faults = [];
    for (const [place, given] of Object.entries(values)) {
      const known = parameters.filter((parameter) => parameter.in === place);
      for (const [name, text] of given) {
        const parameter = known.find((each) => each.name === name);
        if (!parameter) faults.push(`unknown ${place} parameter ${name}`);
        else faults.push(...this.#checkParameter(parameter, text));
      }
      // Dropshot lists apart what only a first page needs.
      const isFirstPage = place === "query" && !given.has("page_token");
      const required = known.filter((parameter) => parameter.required).map(({ name }) => name);
      if (isFirstPage) required.push(...(operation["x-dropshot-pagination"]?.required ?? []));
      faults.push(...required.filter((name) => !given.has(name)).map((name) => `missing ${place} parameter ${name}`));
    }
    const expected = this.#resolve(operation.requestBody);
    if (request.body === "" && !expected?.required) return faults;
    return [...faults, ...this.#checkBody("request", expected, request.body)];
  }

  /** What the document has against the status and body of the reply to a request that it knows. */
  checkReply(request: SentRequest, status: number, body: string): string[] {
    const responses = this.#find(request)?.operation.responses;
    if (!responses) return [];
    const expected = responses[status] ?? responses[`${String(status)[0]}XX`] ?? responses.default;
    if (!expected) return [`the document has no status ${status}`];
    return this.#checkBody("reply", this.#resolve(expected), body);
  }

  #find({ method, path }: SentRequest) {
    const { pathname, searchParams } = new URL(path, "http://127.0.0.1");
    const given = pathname.split("/");
    const route = this.#routes.find(
      ({ segments }) =>
        segments.length === given.length &&
        segments.every((segment, index) => (segment.startsWith("{") ? given[index] !== "" : segment === given[index])),
    );
    const item = this.#document.paths[route?.template];
    const operation = item?.[method.toLowerCase()];
    if (!operation) return undefined;
    const inPath = route.segments.flatMap((segment, index) =>
      segment.startsWith("{") ? [[segment.slice(1, -1), decodeURIComponent(given[index])]] : [],
    );
    const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])].map((each) => this.#resolve(each));
    return { operation, parameters, values: { path: new Map(inPath), query: searchParams } };
  }

  /** A parameter is text, which may stand for a number or a boolean. */
  #checkParameter({ name, schema }, text: string) {
    const isLiteral = ["integer", "number", "boolean"].includes(this.#resolve(schema).type);
    const value = isLiteral && /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/.test(text) ? JSON.parse(text) : text;
    return this.#check(`parameter ${name}`, schema, value);
  }

  #checkBody(what: string, expected, text: string) {
    const schema = expected?.content?.["application/json"]?.schema;
    if (!schema) return text === "" || expected?.content ? [] : [`the ${what} should have no body`];
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return [`the ${what}'s body is not JSON`];
    }
    return this.#check(what, schema, value);
  }

  #check(what: string, schema, value): string[] {
    const key = JSON.stringify(schema);
    if (!this.#validators.has(key)) this.#validators.set(key, this.#ajv.compile(this.#convert(schema)));
    const validate = this.#validators.get(key);
    if (validate(value)) return [];
    const reasons = validate.errors.map(({ instancePath, message, params }) =>
      [what + instancePath, message, params.additionalProperty].filter(Boolean).join(" "),
    );
    return [[...new Set(reasons)].join("; ")];
  }

  #resolve(node) {
    if (!node?.$ref) return node;
    const keys = node.$ref.split("/").slice(1);
    return this.#resolve(keys.reduce((parent, key) => parent[key], this.#document));
  }

  /** Gives ajv a component, and through it those that it refers to, but none of the rest of the document. */
  #register(reference: string) {
    const id = reference.replace("#/", "").replaceAll("/", ":");
    if (!this.#validators.has(id)) {
      this.#validators.set(id, undefined);
      this.#ajv.addSchema(this.#convert(this.#resolve({ $ref: reference })), id);
    }
    return { $ref: id };
  }

  /** From OpenAPI's dialect to JSON Schema, with every object that lists its properties closed to others. */
  #convert(schema) {
    if (typeof schema !== "object") return schema;
    const { nullable, ...rest } = this.#merged(schema);
    if (nullable) return { anyOf: [{ type: "null" }, this.#convert(rest)] };
    if (rest.$ref) return this.#register(rest.$ref);
    for (const key of ["items", "not", "additionalProperties"]) if (key in rest) rest[key] = this.#convert(rest[key]);
    for (const key of ["allOf", "anyOf", "oneOf"]) rest[key] &&= rest[key].map((part) => this.#convert(part));
    if (!rest.properties) return rest;
    const properties = Object.entries(rest.properties).map(([name, property]) => [name, this.#convert(property)]);
    return { additionalProperties: false, ...rest, properties: Object.fromEntries(properties) };
  }

  /** An object that inherits through `allOf` becomes one object, as closed parts would refuse each other's properties. */
  #merged(schema) {
    const { allOf = [], ...own } = schema;
    if (allOf.length + (own.properties ? 1 : 0) < 2) return schema;
    const parts = [...allOf.map((part) => this.#merged(this.#resolve(part))), own];
    return {
      ...Object.assign({}, ...parts),
      properties: Object.assign({}, ...parts.map((part) => part.properties)),
      required: parts.flatMap((part) => part.required ?? []),
    };
  }
}
