import { z } from "zod";
import type { Prism } from "../prism.ts";
import type { Call } from "./call.ts";
import type { Collection, Row } from "./collection.ts";
import { conflict, invalid, PrismError, unsupported } from "./errors.ts";
import { USER } from "./login.ts";
import { compare } from "./odata.ts";
import type { Router, V3Reply } from "./router.ts";
import { parse, readOnly, showReference, uuid, v3Reference } from "./shapes.ts";
import type { Task, Work } from "./tasks.ts";

export const API_VERSION: string = "3.1";

/** A v3 write, with its metadata resolved. */
export interface Intent {
  /** For `rows.insert` or `rows.change`: the id, and what the metadata asks for. */
  readonly row: Pick<Row, "id" | "categoryIds" | "projectId">;
  spec<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
}

/** A plain collection. `create` and `update` read the intent, and return what their task then does. */
export interface V3Collection<R extends Row> {
  /** Such as `subnets`. */
  readonly path: string;
  readonly rows: Collection<R>;
  /** The metadata and `status.state` are added. */
  show(row: R): { spec: object; status: object };
  /** What a list can filter and sort by, besides `name`. */
  readonly attributes?: Attributes<R>;
  create?(intent: Intent): (task: Task) => R | Promise<R>;
  /** Changes the row with `rows.change`. */
  update?(intent: Intent, row: R): Work;
  /** Runs in the task, before the row is deleted. It throws if the object is in use. */
  remove?(row: R): void;
}

type Attributes<Item> = Readonly<Record<string, (item: Item) => unknown>>;

const DEFAULT_LENGTH = 20;
const MAX_LENGTH = 500;

const intentBody = z.strictObject({
  api_version: z.string().optional(),
  spec: z.looseObject({}),
  metadata: z.strictObject({
    kind: z.string(),
    uuid: uuid.optional(),
    spec_version: z.int().optional(),
    entity_version: z.string().optional(),
    categories: z.record(z.string(), z.string()).default({}),
    categories_mapping: z.record(z.string(), z.array(z.string())).default({}),
    use_categories_mapping: z.boolean().default(false),
    project_reference: v3Reference.optional(),
    owner_reference: v3Reference.optional(),
    should_force_translate: z.boolean().optional(),
    name: readOnly,
    spec_hash: readOnly,
    creation_time: readOnly,
    last_update_time: readOnly,
  }),
});

type IntentBody = z.output<typeof intentBody>;

const listBody = z.strictObject({
  kind: z.string().optional(),
  filter: z.string().optional(),
  offset: z.int().min(0).default(0),
  length: z.int().min(1).default(DEFAULT_LENGTH),
  sort_attribute: z.string().optional(),
  sort_order: z.enum(["ASCENDING", "DESCENDING"]).optional(),
});

export function serveV3<R extends Row>(api: Router, prism: Prism, collection: V3Collection<R>): void {
  const { path, rows, create, update, remove } = collection;
  const kind = rows.kind.name;

  function show(row: R): object {
    const { spec, status } = collection.show(row);
    const state = prism.tasks.isBusy(row.id) ? "PENDING" : "COMPLETE";
    return { metadata: showMetadata(prism, kind, row), spec, status: { state, ...status } };
  }

  function pending(task: Task, id: string, version: number, spec?: object): V3Reply {
    const status = { state: spec ? "PENDING" : "DELETE_PENDING", execution_context: { task_uuid: task.id } };
    const metadata = { kind, uuid: id, spec_version: version };
    return { status: 202, body: { api_version: API_VERSION, metadata, spec, status } };
  }

  api.v3("POST", `${path}/list`, (call) =>
    listV3(call, kind, rows.all(), show, { name: (row) => row.name, ...collection.attributes }),
  );
  api.v3("GET", `${path}/:id`, (call) => ({
    body: { api_version: API_VERSION, ...show(rows.find(call.param("id"))) },
  }));
  if (create) {
    api.v3("POST", path, (call) => {
      const body = call.body(intentBody);
      const id = body.metadata.uuid ?? prism.store.newId();
      if (rows.get(id) || prism.tasks.isBusy(id)) throw conflict(`The ${kind} ${id} already exists.`);
      if (body.metadata.uuid && (prism.reservedIds.get(id) ?? 0) < Date.now()) {
        throw invalid(`The uuid ${id} is not a valid idempotence identifier.`);
      }
      const make = create(readIntent(prism, kind, id, body));
      const subject = { kind: rows.kind, id, name: String(body.spec.name) };
      return pending(prism.tasks.start(`create_${kind}_intentful`, [subject], make), id, 0, body.spec);
    });
  }
  if (update) {
    api.v3("PUT", `${path}/:id`, (call) => {
      const row = rows.find(call.param("id"));
      const body = call.body(intentBody);
      checkVersion(row, body.metadata);
      if (prism.tasks.isBusy(row.id)) {
        throw new PrismError(409, "CONCURRENT_REQUESTS_NOT_ALLOWED", `Another change to ${row.id} is under way.`);
      }
      const work = update(readIntent(prism, kind, row.id, body), row);
      const started = prism.tasks.start(`update_${kind}_intentful`, [rows.affected(row)], (task) => {
        checkVersion(rows.find(row.id), body.metadata);
        return work(task);
      });
      return pending(started, row.id, row.revision + 1, body.spec);
    });
  }
  if (remove) {
    api.v3("DELETE", `${path}/:id`, (call) => {
      const row = rows.find(call.param("id"));
      const task = prism.tasks.start(`delete_${kind}_intentful`, [rows.affected(row)], () => {
        remove(rows.find(row.id));
        rows.delete(row);
      });
      return pending(task, row.id, row.revision + 1);
    });
  }
}

/** The page that the body of a `POST …/list` asks for. */
export function listV3<Item>(
  call: Call,
  kind: string,
  items: readonly Item[],
  show: (item: Item) => object,
  attributes: Attributes<Item> = {},
): { body: { api_version: string; metadata: object; entities: object[] } } {
  const { kind: asked = kind, filter, offset, length, sort_attribute, sort_order } = call.body(listBody);
  checkKind(kind, asked);
  const matches = filter ? items.filter(parseFiql(filter, attributes)) : [...items];
  if (sort_attribute) {
    const read = attribute(attributes, sort_attribute);
    matches.sort((a, b) => compare(read(a), read(b)) * (sort_order === "DESCENDING" ? -1 : 1));
  }
  const entities = matches.slice(offset, offset + Math.min(length, MAX_LENGTH)).map(show);
  // The vendor's document gives lists of categories no total.
  const total_matches = kind === "category" ? undefined : matches.length;
  const metadata = { kind, offset, length: entities.length || undefined, total_matches };
  return { body: { api_version: API_VERSION, metadata, entities } };
}

function attribute<Item>(attributes: Attributes<Item>, name: string): (item: Item) => unknown {
  const read = Object.hasOwn(attributes, name) ? attributes[name] : undefined;
  if (!read) throw unsupported(`${name} in this list. It has: ${Object.keys(attributes).join(", ")}`);
  return read;
}

/** `==` and `!=`, joined by `;` (and) and `,` (or). Of a value's pattern syntax, only `.*` at either end is known. */
function parseFiql<Item>(filter: string, attributes: Attributes<Item>): (item: Item) => boolean {
  function parseTerm(term: string): (item: Item) => boolean {
    const [, name, operator, anyStart, text = "", anyEnd] = /^(\w+)(==|!=)(\.\*)?(.*?)(\.\*)?$/s.exec(term) ?? [];
    if (!name) throw unsupported(`this filter: ${filter}`);
    const read = attribute(attributes, name);
    const wanted = new URLSearchParams(`value=${text.replace(/[+&]/g, encodeURIComponent)}`).get("value") ?? "";
    function matches(value: string): boolean {
      if (anyStart) return anyEnd ? value.includes(wanted) : value.endsWith(wanted);
      return anyEnd ? value.startsWith(wanted) : value === wanted;
    }
    return (item) => matches(String(read(item))) === (operator === "==");
  }
  const alternatives = filter.split(",").map((part) => part.split(";").map(parseTerm));
  return (item) => alternatives.some((tests) => tests.every((test) => test(item)));
}

function checkKind(kind: string, given: string): void {
  if (given !== kind) throw invalid(`The kind must be ${kind}, not ${given}.`);
}

function checkVersion(row: Row, { spec_version, entity_version }: IntentBody["metadata"]): void {
  const version = entity_version === undefined ? spec_version : Number(entity_version) - 1;
  if (version === undefined) throw new PrismError(422, "INVALID_REQUEST", "metadata.spec_version is required.");
  if (version !== row.revision) {
    throw new PrismError(409, "SPEC_UPDATE_ERROR", `spec version mismatch: ${row.id} is at ${row.revision}.`);
  }
}

/** Without `use_categories_mapping` the mapping is ignored, and `categories` has room for one value of each key. */
function readIntent(prism: Prism, kind: string, id: string, { metadata, spec }: IntentBody): Intent {
  checkKind(kind, metadata.kind);
  const given = metadata.use_categories_mapping ? metadata.categories_mapping : metadata.categories;
  const categoryIds = Object.entries<string | string[]>(given).flatMap(([key, values]) =>
    [values].flat().map((value) => {
      const category = prism.categories.where("key", key).find((each) => each.value === value);
      if (!category) throw invalid(`The category ${key}:${value} does not exist.`);
      return category.id;
    }),
  );
  const projectId = metadata.project_reference && prism.projects.referenced(metadata.project_reference.uuid).id;
  return { row: { id, categoryIds: [...new Set(categoryIds)], projectId }, spec: (schema) => parse(schema, spec) };
}

function showMetadata(prism: Prism, kind: string, row: Row): object {
  const categories = row.categoryIds.flatMap((id) => prism.categories.get(id) ?? []);
  const mapping = new Map<string, string[]>();
  for (const { key, value } of categories) mapping.set(key, [...(mapping.get(key) ?? []), value]);
  const project = prism.projects.get(row.projectId);
  return {
    kind,
    uuid: row.id,
    spec_version: row.revision,
    entity_version: String(row.revision + 1),
    creation_time: row.createTime.replace(/\.\d+/, ""),
    last_update_time: row.updateTime.replace(/\.\d+/, ""),
    categories: Object.fromEntries(categories.map(({ key, value }) => [key, value])),
    categories_mapping: Object.fromEntries(mapping),
    project_reference: project && showReference("project", project),
    owner_reference: showReference("user", USER),
  };
}
