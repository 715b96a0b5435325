import type { Prism } from "../prism.ts";
import type { Call } from "./call.ts";
import { type Collection, etagOf, type Row } from "./collection.ts";
import { invalid, PrismError, unsupported } from "./errors.ts";
import { parseFilter, parseOrder, select } from "./odata.ts";
import type { Router, V4Reply } from "./router.ts";
import { type Task, v4TaskId, type Work } from "./tasks.ts";

/** A plain collection. `create` and `update` read the call, and return what their task then does. */
export interface V4Collection<R extends Row> {
  /** Such as `networking/config/subnets`. */
  readonly path: string;
  readonly rows: Collection<R>;
  /** With its `$objectType`. `extId` is added. */
  show(row: R, call: Call): object;
  /** The paths that `$filter` and `$orderby` take, besides `extId`. */
  readonly filterable: readonly string[];
  /** What `$expand` may name. `show` acts on it. */
  readonly expandable?: readonly string[];
  create?(call: Call): (task: Task) => R | Promise<R>;
  /** Changes the row with `rows.change`. */
  update?(call: Call, row: R): Work;
  /** Runs in the task, before the row is deleted. It throws if the object is in use. */
  remove?(row: R): void;
  readonly removeNeedsEtag?: boolean;
}

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 100;

export function serveV4<R extends Row>(api: Router, prism: Prism, collection: V4Collection<R>): void {
  const { path, rows, filterable, expandable = [], create, update, remove } = collection;
  const show = (row: R, call: Call) => ({ ...collection.show(row, call), extId: row.id });

  api.v4("GET", path, (call) => {
    const items = rows.all().map((row) => show(row, call));
    return page(call, items, filterable, expandable);
  });
  api.v4("GET", `${path}/:id`, (call) => {
    expansions(call, expandable);
    const row = rows.find(call.param("id"));
    return { data: show(row, call), etag: etagOf(row) };
  });
  if (create) {
    api.v4("POST", path, (call) => {
      const make = create(call);
      const work: Work = async (task) => task.affected.push(rows.affected(await make(task)));
      return accepted(prism.tasks.start(`create_${rows.kind.name}`, [], work));
    });
  }
  if (update) {
    api.v4("PUT", `${path}/:id`, (call) => {
      const row = rows.find(call.param("id"));
      return guardedTask(prism, call, rows, row, update(call, row));
    });
  }
  if (remove) {
    api.v4("DELETE", `${path}/:id`, (call) => {
      const row = rows.find(call.param("id"));
      const work = () => {
        remove(row);
        rows.delete(row);
      };
      return collection.removeNeedsEtag ? guardedTask(prism, call, rows, row, work) : taskOn(prism, rows, row, work);
    });
  }
}

export function accepted(task: Task): V4Reply {
  return { status: 202, data: { $objectType: "prism.v4.config.TaskReference", extId: v4TaskId(task) } };
}

/** Starts a task on an object, which fails if the object has gone by then. */
export function taskOn<R extends Row>(prism: Prism, rows: Collection<R>, row: R, work: Work): V4Reply {
  const started = prism.tasks.start(`change_${rows.kind.name}`, [rows.affected(row)], (task) => {
    rows.find(row.id);
    return work(task);
  });
  return accepted(started);
}

/** Like `taskOn`, for a call that needs the object's ETag. Of two calls with one ETag, the second's task fails. */
export function guardedTask<R extends Row>(prism: Prism, call: Call, rows: Collection<R>, row: R, work: Work): V4Reply {
  ifMatch(call);
  if (prism.settings.staleEtagFails === "call") checkEtag(call, rows, row);
  return taskOn(prism, rows, row, (task) => {
    checkEtag(call, rows, row);
    return work(task);
  });
}

export function checkEtag<R extends Row>(call: Call, rows: Collection<R>, row: R): void {
  if (ifMatch(call) === etagOf(row)) return;
  const reason = `${rows.kind.name.toUpperCase()}_ETAG_MISMATCH`;
  throw new PrismError(412, reason, `The ${rows.kind.name} ${row.id} has changed: the If-Match header is stale.`);
}

function ifMatch(call: Call): string {
  const etag = call.request.headers.get("if-match");
  if (!etag) throw new PrismError(428, "ETAG_MISSING", "The If-Match header is missing.", "PLAT-10004");
  if (etag === "*") throw new PrismError(412, "ETAG_INVALID", "The If-Match header cannot be *.", "PLAT-10005");
  return etag;
}

/** The names in `$expand`, each of which must be known. */
export function expansions(call: Call, known: readonly string[]): string[] {
  const names = call.query.get("$expand")?.split(",") ?? [];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unsupported(`${unknown} in this $expand`);
  return names;
}

/** The page of a list that the query asks for. An empty page has no `data` at all. */
export function page(
  call: Call,
  items: readonly object[],
  filterable: readonly string[] = [],
  expandable: readonly string[] = [],
): V4Reply {
  const { $page = "0", $limit, $filter, $orderby, $select, $expand: _, ...others } = Object.fromEntries(call.query);
  const [other] = Object.keys(others);
  if (other !== undefined) throw unsupported(`the query parameter ${other}`);
  expansions(call, expandable);
  const limit = Number($limit ?? DEFAULT_LIMIT);
  if (!/^\d+$/.test($page)) throw invalid(`$page must be a whole number from 0, not ${$page}.`);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT) {
    throw invalid(`$limit must be from 1 to ${MAX_LIMIT}, not ${$limit}.`);
  }
  const fields = ["extId", ...filterable];
  const matches = $filter ? items.filter(parseFilter($filter, fields)) : [...items];
  if ($orderby) matches.sort(parseOrder($orderby, fields));
  const start = Number($page) * limit;
  const data = matches.slice(start, start + limit).map((item) => ($select ? select(item, $select) : item));
  return { data: data.length > 0 ? data : undefined, total: matches.length };
}
