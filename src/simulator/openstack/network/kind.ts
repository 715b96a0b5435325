/** The mould of a Neutron collection: a kind declares its attributes and rules, and gets its routes from here. */
import { isObject, type JsonObject, omit, pick } from "../../core/json.ts";
import { type Call, type Caller, created, noContent, ok, owns, type Routes, under } from "../api/call.ts";
import { ApiError, badRequest, fail, notFound } from "../api/errors.ts";
import {
  type Attributes,
  type CreateInput,
  readAttributes,
  STANDARD_ATTRIBUTES,
  type UpdateInput,
} from "./attributes.ts";
import { type Collection, standardFields } from "./collection.ts";
import { disallowed } from "./errors.ts";
import { listBody } from "./listing.ts";
import type { Standard } from "./model.ts";
import type { Context, Neutron } from "./state.ts";
import { tagRoutes } from "./tags.ts";

export interface Kind<Row extends Standard, A extends Attributes> {
  readonly singular: string;
  readonly plural: string;
  /** By default the plural, with hyphens. */
  readonly path?: string;
  /** Where its objects' tags are served, if not below `path`. */
  readonly tagPath?: string;
  /** For a collection below another's objects: those, and the field that holds the id of `:parent` in `path`. */
  readonly parent?: { readonly field: string; collection(neutron: Neutron): Parents };
  /** Without this extension the collection does not exist. */
  readonly extension?: string;
  /** What only an admin may do: `change` the objects, or also `see` them. */
  readonly admin?: "change" | "see";
  /** No project owns the objects, so it is the policy, with its stock 404, that hides one from a member. */
  readonly isUnowned?: boolean;
  readonly attributes: A;
  /** Standard attributes that the collection lacks, as its API is older than they are. */
  readonly lacks?: readonly string[];
  collection(neutron: Neutron): Collection<Row>;
  /** Stores a new object. It changes nothing if it throws, and the same holds for `update` and `remove`. */
  create(context: Context, input: CreateInput<A>, standard: Standard, parentId: string): Row;
  /** Checks an update and returns the fields to store. By default the input is stored as it is. */
  update?(context: Context, row: Row, input: UpdateInput<A>): Partial<Row>;
  /** An attribute whose change alone makes no new revision. */
  readonly unrevised?: string;
  /** Refuses a deletion, or deletes what goes with the object. */
  remove?(context: Context, row: Row): void;
  /** Whether a deletion waits for an agent, in status `PENDING_DELETE`. */
  lingers?(row: Row): boolean;
  /** The fields that are worked out on reading. Undefined hides a stored field. */
  view?(context: Context, row: Row): JsonObject;
  /** Fields that only the read of one object fills in, with what a list shows instead. */
  readonly listView?: JsonObject;
  /** Runs before a project's objects are listed. */
  beforeList?(context: Context): void;
  /** Calls such as `PUT /routers/ID/add_router_interface`, by their last word. Each returns the reply's body. */
  readonly actions?: Readonly<Record<string, Action<Row>>>;
  /** More routes, below the collection's path. */
  routes?(neutron: Neutron): Routes;
}

interface Parents {
  find(id: string, caller: Caller): Standard;
}

export type Action<Row> = (context: Context, row: Row, body: unknown, show: () => object) => object;

export interface Resource {
  readonly singular: string;
  routes(neutron: Neutron): Routes;
  countIn(neutron: Neutron, projectId: string): number;
}

export function defineKind<Row extends Standard, A extends Attributes>(kind: Kind<Row, A>): Resource {
  return {
    singular: kind.singular,
    countIn: (neutron, projectId) => kind.collection(neutron).count("project_id", projectId),
    routes(neutron) {
      const path = kind.path ?? kind.plural.replaceAll("_", "-");
      return neutron.has(kind.extension) ? routesOf(kind, neutron, path) : under(`/${path}`, ABSENT);
    },
  };
}

/** What a cloud answers on the paths of an extension that it lacks. */
const ABSENT: Routes = { "ALL /*": () => fail(notFound("The resource could not be found.")) };

function routesOf<Row extends Standard, A extends Attributes>(
  kind: Kind<Row, A>,
  neutron: Neutron,
  path: string,
): Routes {
  const { singular, plural } = kind;
  const collection = kind.collection(neutron);
  const declared = Object.entries({ ...STANDARD_ATTRIBUTES, ...kind.attributes });
  const present = declared.filter(([name, { extension }]) => neutron.has(extension) && !kind.lacks?.includes(name));
  const attributes = Object.fromEntries(present);
  const absent = declared.filter(([name]) => !(name in attributes)).map(([name]) => name);
  const hiddenFromMembers = [...absent, ...declared.filter(([, { admin }]) => admin === "see").map(([name]) => name)];

  function view(caller: Caller, row: Row): JsonObject {
    const fields: JsonObject = { ...row, tenant_id: row.project_id, ...kind.view?.({ neutron, caller }, row) };
    for (const name of caller.isAdmin ? absent : hiddenFromMembers) fields[name] = undefined;
    return fields;
  }

  function show({ caller, query }: Call, row: Row): object {
    const fields = view(caller, row);
    return { [singular]: query.has("fields") ? pick(fields, ...query.getAll("fields")) : fields };
  }

  function findParent({ caller, param }: Call): Standard | undefined {
    return kind.parent?.collection(neutron).find(param("parent"), caller);
  }

  /** Whoever sees a parent sees its children. */
  function visibleRows(call: Call): Row[] {
    const parentId = findParent(call)?.id;
    if (kind.parent) return collection.where(kind.parent.field as keyof Row, parentId as never);
    return kind.admin === "see" && !call.caller.isAdmin ? [] : collection.visibleTo(call.caller);
  }

  function find(call: Call): Row {
    const id = call.param("id");
    if (kind.admin === "see" && !call.caller.isAdmin) {
      throw kind.isUnowned && collection.get(id)
        ? notFound("The resource could not be found.")
        : collection.notFound(id);
    }
    if (!kind.parent) return collection.find(id, call.caller);
    return visibleRows(call).find((row) => row.id === id) ?? fail(collection.notFound(id, call.param("parent")));
  }

  function findToChange(call: Call, verb: string): Row {
    const row = find(call);
    if (kind.admin ? !call.caller.isAdmin : !owns(call.caller, row.project_id)) throw disallowed(`${verb}_${singular}`);
    if (neutron.has("revision-if-match")) checkRevision(call, row);
    return row;
  }

  function create(call: Call, body: unknown): Row {
    const { caller } = call;
    const input = readAttributes(body, { verb: "create", singular, attributes, caller });
    const parent = findParent(call);
    if (parent && !owns(caller, parent.project_id)) throw disallowed(`create_${singular}`);
    const projectId = parent?.project_id ?? String(input.project_id || input.tenant_id || caller.projectId);
    if (!owns(caller, projectId)) {
      throw badRequest(
        "Specifying 'project_id' or 'tenant_id' other than the authenticated project in request " +
          "requires admin or advsvc privileges",
      );
    }
    if (kind.admin && !caller.isAdmin) throw disallowed(`create_${singular}`);
    neutron.checkQuota(projectId, singular, collection.count("project_id", projectId));
    const standard = { ...standardFields(projectId), description: String(input.description ?? "") };
    const own = omit(input, "project_id", "tenant_id", "description") as CreateInput<A>;
    return kind.create({ neutron, caller }, own, standard, parent?.id ?? "");
  }

  function remove(caller: Caller, row: Row): void {
    for (const guard of collection.guards) guard(row);
    kind.remove?.({ neutron, caller }, row);
    if (kind.lingers?.(row)) {
      collection.update(row, { status: "PENDING_DELETE" } as object);
      neutron.region.clock.later(() => collection.delete(row));
    } else {
      collection.delete(row);
    }
  }

  /** All or nothing. */
  function createInBulk(call: Call, bodies: readonly unknown[]): Row[] {
    if (bodies.length === 0) throw badRequest("Resources required");
    const rows: Row[] = [];
    try {
      for (const body of bodies) rows.push(create(call, body));
      return rows;
    } catch (error) {
      for (const row of rows.reverse()) remove(call.caller, row);
      throw error;
    }
  }

  function unwrap(body: unknown): unknown {
    if (isObject(body) && Object.hasOwn(body, singular)) return body[singular];
    throw badRequest(body === undefined ? "Resource body required" : `Unable to find '${singular}' in request body`);
  }

  const actionRoutes = Object.entries(kind.actions ?? {}).map(
    ([name, action]): Routes => ({
      [`PUT /:id/${name}`]: (call) => {
        const row = findToChange(call, "update");
        return ok(action({ neutron, caller: call.caller }, row, call.body, () => show(call, row)));
      },
    }),
  );

  const routes: Routes = {
    "GET ": (call) => {
      const { caller } = call;
      kind.beforeList?.({ neutron, caller });
      const rows = visibleRows(call);
      const listed = (row: Row): JsonObject => Object.assign(view(caller, row), kind.listView);
      return ok(listBody(call, { neutron, plural, attributes, collection, rows, view: listed }));
    },
    "POST ": (call) => {
      const { caller, body } = call;
      const bulk = isObject(body) ? body[plural] : undefined;
      if (!Array.isArray(bulk)) return created({ [singular]: view(caller, create(call, unwrap(body))) });
      return created({ [plural]: createInBulk(call, bulk).map((row) => view(caller, row)) });
    },
    "GET /:id": (call) => ok(show(call, find(call))),
    "PUT /:id": (call) => {
      const { caller } = call;
      const row = findToChange(call, "update");
      const input = readAttributes(unwrap(call.body), { verb: "update", singular, attributes, caller });
      const changes = kind.update?.({ neutron, caller }, row, input as UpdateInput<A>) ?? input;
      const fields = { ...pick(input, "description"), ...changes } as Partial<Row>;
      const isUnrevised = kind.unrevised !== undefined && Object.keys(input).join() === kind.unrevised;
      return ok(show(call, isUnrevised ? collection.update(row, fields) : collection.revise(row, fields)));
    },
    "DELETE /:id": (call) => {
      remove(call.caller, findToChange(call, "delete"));
      return noContent();
    },
    ...Object.assign({}, ...actionRoutes),
    ...kind.routes?.(neutron),
  };
  const tags = "tags" in attributes ? tagRoutes(collection, find, findToChange) : ABSENT;
  return { ...under(`/${path}`, routes), ...under(`/${kind.tagPath ?? path}/:id/tags`, tags) };
}

function checkRevision({ request }: Call, row: Standard): void {
  const wanted = /revision_number=(\d+)/.exec(request.headers.get("If-Match") ?? "")?.[1];
  if (wanted === undefined || Number(wanted) === row.revision_number) return;
  const message = `Constrained to ${wanted}, but current revision is ${row.revision_number}`;
  throw new ApiError(412, message, "RevisionNumberConstraintFailed");
}
