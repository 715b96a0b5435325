/** What Keystone's collections share. */
import { randomBytes } from "node:crypto";
import { isObject, type JsonObject } from "../../core/json.ts";
import type { Table } from "../../core/table.ts";
import { type Call, created, noContent, ok, type Reply, type Routes } from "../api/call.ts";
import { type ApiError, badRequest, conflict, fail, forbidden, notFound } from "../api/errors.ts";
import { type Checked, nullable, openObject, type Schema, string, unwrap } from "../api/schema.ts";
import { DOMAIN, lookUp, type Named } from "./directory.ts";
import type { Project } from "./rows.ts";
import { type Keystone, notAuthorized } from "./state.ts";

type Row = { readonly id: string };

export interface Collection<R extends Row> {
  /** Its key in bodies, such as `registered_limit`. The path is its plural. */
  readonly noun: string;
  readonly table: Table<R>;
  /** The fields of a view that a list can be filtered by. Other parameters are ignored. */
  readonly filters: readonly string[];
  view(row: NoInfer<R>): JsonObject;
  /** The default is the whole table. */
  listed?(call: Call): R[];
  /** Whether someone who is no admin may read it. The row is undefined for a list, or if there is none. */
  isOpen?(call: Call, row: R | undefined): boolean;
  /** Whether it is looked for before the policy is checked, so that anyone is told that it does not exist. */
  readonly isFoundFirst?: boolean;
  missing?(id: string): ApiError;
  create?(call: Call): R;
  update?(row: R, call: Call): void;
  remove?(row: R): void;
}

export const newId = (): string => randomBytes(16).toString("hex");

export const idString: Schema<string> = string({ min: 1, max: 64, pattern: /^[a-zA-Z0-9-]+$/ });
export const description: Schema<string | null> = nullable(string({ max: 65_535 }));

/** Keystone strips the spaces around the name of a project, user or group. */
export function trimmedName(max: number): Schema<string> {
  const check = string({ min: 1, max, pattern: /[\S]+/ });
  return (value, field) => check(value, field).trim();
}

/** The body's object, with the keys that Keystone has no column for under `extra`. */
export function readBody<S extends Record<string, Schema<unknown>>, Needed extends keyof S & string = never>(
  { body }: Call,
  noun: string,
  shape: S,
  ...required: readonly Needed[]
): Checked<S, Needed> & { extra: JsonObject } {
  return unwrap(body, noun, (value, field) => {
    const known = openObject(shape, ...required)(value, field);
    const others = Object.entries(isObject(value) ? value : {}).filter(([key]) => !Object.hasOwn(shape, key));
    return { ...known, extra: Object.fromEntries(others.filter(([key]) => key !== "id")) };
  });
}

export function get<R extends Row>(table: Table<R>, noun: string, id: string): R {
  return table.get(id) ?? fail(notFound(`Could not find ${noun}: ${id}.`));
}

export function getDomain(keystone: Keystone, id: string): Project {
  return lookUp(keystone.domains(), { id }) ?? fail(notFound(`Could not find domain: ${id}.`));
}

/** Where an object goes whose request names no domain. */
export function defaultDomainId(keystone: Keystone, call: Call): string {
  const { scope } = keystone.tokenOf(call);
  return scope.kind === "domain" ? scope.domain.id : DOMAIN.id;
}

export function deleteWhere<R extends Row, Field extends keyof R>(
  table: Table<R>,
  field: Field,
  value: R[Field],
): void {
  for (const row of table.where(field, value)) table.delete(row);
}

export function authorize({ caller }: Call, action: string, isAllowed = false): void {
  if (!caller.isAdmin && !isAllowed) throw notAuthorized(action);
}

export function duplicate(noun: string, details: string): ApiError {
  return conflict(`Conflict occurred attempting to store ${noun} - ${details}.`);
}

/** Whether another row of the same domain has the name, in any case. */
export function isNameTaken<R extends Named & { readonly domain_id: string | null }>(table: Table<R>, row: R): boolean {
  const neighbours = table.where("domain_id", row.domain_id).filter(({ id }) => id !== row.id);
  return lookUp(neighbours, { name: row.name }) !== undefined;
}

export function keepDomain(row: { readonly domain_id: string | null }, wanted: string | null | undefined): void {
  if (wanted !== undefined && wanted !== row.domain_id) throw badRequest("Cannot change Domain ID");
}

/** Options are merged, and null unsets one. */
export function mergeOptions(options: object, changes: object | undefined): JsonObject {
  return Object.fromEntries(Object.entries({ ...options, ...changes }).filter(([, value]) => value !== null));
}

/** An immutable row takes only the update that makes it mutable. `changes` is undefined for a deletion. */
export function guardImmutable(noun: string, row: Row & { options: JsonObject }, changes?: JsonObject): void {
  const isRelease = changes && Object.keys(changes).every((key) => key === "options" || key === "extra");
  if (!row.options.immutable || isRelease) return;
  const step = changes ? "update" : "delete";
  throw forbidden(
    `Unable to ${step} immutable ${noun} resource: \`${row.id}. Set resource option "immutable" to false first.`,
  );
}

export function linked(keystone: Keystone, noun: string, view: JsonObject): JsonObject {
  return { ...view, links: { self: `${keystone.url}/v3/${noun}s/${view.id}` } };
}

export function listReply({ query, url }: Call, noun: string, views: JsonObject[], filters: readonly string[]): Reply {
  const wanted = [...query].filter(([key]) => filters.includes(key));
  const found = views.filter((view) => wanted.every(([key, text]) => matches(view[key], text)));
  return ok({ [`${noun}s`]: found, links: { self: url.href, next: null, previous: null } });
}

/** The database compares without regard to case. */
function matches(value: unknown, text: string): boolean {
  if (typeof value === "boolean") return value === !/^(0|f|false|off|n|no)$/i.test(text);
  return typeof value === "string" && value.toLowerCase() === text.toLowerCase();
}

/** Only admins write. The policy is checked first, so others usually get 403 for what does not exist. */
export function collectionRoutes<R extends Row>(keystone: Keystone, collection: Collection<R>): Routes {
  const { noun, table, create, update, remove } = collection;
  const view = (row: R): JsonObject => linked(keystone, noun, collection.view(row));

  function find(call: Call, verb: string): R {
    const id = call.param("id");
    const row = table.get(id);
    if (row || !collection.isFoundFirst)
      authorize(call, `${verb}_${noun}`, verb === "get" && collection.isOpen?.(call, row));
    return row ?? fail(collection.missing?.(id) ?? notFound(`Could not find ${noun}: ${id}.`));
  }

  return {
    [`GET /${noun}s`]: (call) => {
      authorize(call, `list_${noun}s`, collection.isOpen?.(call, undefined));
      return listReply(call, noun, (collection.listed?.(call) ?? table.all()).map(view), collection.filters);
    },
    [`GET /${noun}s/:id`]: (call) => ok({ [noun]: view(find(call, "get")) }),
    ...(create && {
      [`POST /${noun}s`]: (call: Call) => {
        authorize(call, `create_${noun}`);
        return created({ [noun]: view(table.add(create(call))) });
      },
    }),
    ...(update && {
      [`PATCH /${noun}s/:id`]: (call: Call) => {
        const row = find(call, "update");
        update(row, call);
        return ok({ [noun]: view(row) });
      },
    }),
    ...(remove && {
      [`DELETE /${noun}s/:id`]: (call: Call) => {
        remove(find(call, "delete"));
        return noContent();
      },
    }),
  };
}

/** A row's view, with its extra fields beside the others. */
export function flat({ extra, ...fields }: Row & { readonly extra: JsonObject }): JsonObject {
  return { ...extra, ...fields };
}
