/** What the collections of Octavia share. */
import { randomUUID } from "node:crypto";
import { isObject, type JsonObject } from "../../core/json.ts";
import { type Call, created, noContent, ok, owns, type Routes } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { matchesTags, paginate, readSortKeys, sortBy } from "../api/listing.ts";
import { str } from "../api/values.ts";
import { type Attributes, readFields } from "./attributes.ts";
import { missing } from "./errors.ts";
import type { Standard } from "./model.ts";
import { type Context, now, type Octavia, type Store } from "./state.ts";

export interface Kind<Row extends Standard> {
  readonly singular: string;
  readonly plural: string;
  readonly attributes: Attributes;
  store(octavia: Octavia): Store<Row>;
  /** For a collection under another object: that object's collection, and the field that holds its id. */
  readonly nestedIn?: {
    readonly plural: string;
    readonly field: keyof Row & string;
    find(context: Context, id: string): Standard;
  };
  /** Stored fields that replies leave out. */
  readonly hidden: readonly string[];
  /** Fields that are worked out on reading. */
  view?(octavia: Octavia, row: Row): object;
  /** Refuses an object, new or as it would be after `changes`, or returns it as it is to be stored. */
  accept(context: Context, row: Row, changes?: Partial<Row>): Row;
  /** Brings other objects into line with one that has been stored. */
  stored?(octavia: Octavia, row: Row): void;
}

/** Anything but the load balancer itself. */
export interface PartKind<Row extends Standard> extends Kind<Row> {
  /** The object that a new one is added to. */
  parent(context: Context, row: Row): Standard;
  refuseDeletion?(octavia: Octavia, row: Row): void;
  /** Deletes it with what it holds. */
  drop(octavia: Octavia, row: Row): void;
}

const LIST_OPTIONS = /^(limit|marker|page_reverse|fields|sort(_key|_dir)?|(not-)?tags(-any)?)$/;
const STANDARD_FIELDS = ["id", "provisioning_status", "operating_status", "created_at", "updated_at"];

/** A new object, from the body of a create. Its project is as the request gave it. */
export function draft<Row extends Standard>(kind: Kind<Row>, body: unknown, fields: object = {}): Row {
  const standard = { id: randomUUID(), provisioning_status: "PENDING_CREATE", created_at: now(), updated_at: null };
  return { ...readFields(kind.attributes, body, "create"), ...standard, ...fields } as unknown as Row;
}

export function unwrap({ body }: Call, key: string): unknown {
  return isObject(body) ? body[key] : undefined;
}

export function show<Row extends Standard>(octavia: Octavia, kind: Kind<Row>, row: Row): JsonObject {
  const isUp = row.admin_state_up && row.provisioning_status !== "PENDING_CREATE";
  const fields = Object.entries(row).filter(([name]) => !kind.hidden.includes(name));
  const operating_status = isUp ? "ONLINE" : "OFFLINE";
  return { ...Object.fromEntries(fields), tenant_id: row.project_id, operating_status, ...kind.view?.(octavia, row) };
}

/** The object that the URL names. */
export function named<Row extends Standard>(octavia: Octavia, kind: Kind<Row>, call: Call): Row {
  const scope = scopeOf(octavia, kind, call);
  const store = kind.store(octavia);
  const row = store.find(call.param("id"), call.caller);
  if (kind.nestedIn && row[kind.nestedIn.field] !== scope[kind.nestedIn.field]) throw missing(store.noun, row.id);
  return row;
}

/** The field that a nested collection's URL fixes. */
function scopeOf<Row extends Standard>(octavia: Octavia, { nestedIn }: Kind<Row>, { caller, param }: Call): JsonObject {
  return nestedIn ? { [nestedIn.field]: nestedIn.find({ octavia, caller }, param("parent")).id } : {};
}

function pathOf<Row extends Standard>({ nestedIn, plural }: Kind<Row>): string {
  return `${nestedIn ? `/${nestedIn.plural}/:parent` : ""}/${plural}`;
}

/** List, show and update. */
export function commonRoutes<Row extends Standard>(octavia: Octavia, kind: Kind<Row>): Routes {
  const store = kind.store(octavia);
  return {
    [`GET ${pathOf(kind)}`]: (call) => ok(list(octavia, kind, call)),
    [`GET ${pathOf(kind)}/:id`]: (call) => ok({ [kind.singular]: show(octavia, kind, named(octavia, kind, call)) }),
    [`PUT ${pathOf(kind)}/:id`]: (call) => {
      const changes = readFields(kind.attributes, unwrap(call, kind.singular), "update") as Partial<Row>;
      const row = named(octavia, kind, call);
      const loadBalancer = octavia.mutable(row);
      store.update(row, kind.accept({ octavia, caller: call.caller }, { ...row, ...changes }, changes));
      store.mark(row, "PENDING_UPDATE");
      kind.stored?.(octavia, row);
      octavia.carryOut(loadBalancer, () => store.mark(row, "ACTIVE"));
      return ok({ [kind.singular]: show(octavia, kind, row) });
    },
  };
}

export function partRoutes<Row extends Standard>(octavia: Octavia, kind: PartKind<Row>): Routes {
  const store = kind.store(octavia);
  return {
    ...commonRoutes(octavia, kind),
    [`POST ${pathOf(kind)}`]: (call) => {
      const context = { octavia, caller: call.caller };
      const wanted = draft(kind, unwrap(call, kind.singular), scopeOf(octavia, kind, call));
      const { project_id, loadbalancer_id } = kind.parent(context, wanted);
      octavia.checkQuota(store, project_id);
      const loadBalancer = octavia.mutable({ loadbalancer_id });
      const row = store.add(kind.accept(context, { ...wanted, project_id, loadbalancer_id }));
      kind.stored?.(octavia, row);
      octavia.carryOut(loadBalancer, () => store.mark(row, "ACTIVE"));
      return created({ [kind.singular]: show(octavia, kind, row) });
    },
    [`DELETE ${pathOf(kind)}/:id`]: (call) => {
      const row = named(octavia, kind, call);
      kind.refuseDeletion?.(octavia, row);
      const loadBalancer = octavia.mutable(row);
      store.mark(row, "PENDING_DELETE");
      octavia.carryOut(loadBalancer, () => kind.drop(octavia, row));
      return noContent();
    },
  };
}

function list<Row extends Standard>(octavia: Octavia, kind: Kind<Row>, call: Call): object {
  const { query, caller } = call;
  const known = [...Object.keys(kind.attributes), ...STANDARD_FIELDS];
  const filters = [...query].filter(([name]) => !LIST_OPTIONS.test(name));
  if (filters.some(([name]) => !known.includes(name))) {
    throw badRequest("One or more arguments are either duplicate or invalid");
  }
  const wanted = [...filters, ...Object.entries(scopeOf(octavia, kind, call))];
  function matches(row: Row): boolean {
    if (!owns(caller, row.project_id) || !matchesTags(query, row.tags)) return false;
    const fields: JsonObject = { ...row, ...show(octavia, kind, row) };
    return wanted.every(([name, value]) => str(fields[name]).toLowerCase() === str(value).toLowerCase());
  }
  const sorted = sortBy(
    kind.store(octavia).all(),
    readSortKeys(query, known, "asc"),
    (row, key) => row[key as keyof Row],
  );
  const { items, next } = paginate(call, { sorted, matches, pageSize: octavia.neutron.region.settings.pageSize });
  return {
    [kind.plural]: items.map((row) => show(octavia, kind, row)),
    [`${kind.plural}_links`]: next ? [{ rel: "next", href: next.href }] : [],
  };
}
