import { isObject, type JsonObject, pick } from "../../core/json.ts";
import type { Call } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { matchesTags, paginate, type SortKey, sortBy, withQuery } from "../api/listing.ts";
import { isTrue, repr } from "../api/values.ts";
import type { Attributes } from "./attributes.ts";
import type { Collection } from "./collection.ts";
import { badResourceRequest } from "./errors.ts";
import type { Standard } from "./model.ts";
import type { Neutron } from "./state.ts";

interface Listing<Row extends Standard> {
  readonly neutron: Neutron;
  readonly plural: string;
  readonly attributes: Attributes;
  readonly collection: Collection<Row>;
  /** What the caller may see. */
  readonly rows: readonly Row[];
  view(row: Row): JsonObject;
}

/** Filters, sorts and pages a collection. A parameter that is no attribute is ignored, as by default in Neutron. */
export function listBody<Row extends Standard>(call: Call, listing: Listing<Row>): object {
  const { query, url } = call;
  const { neutron, plural, attributes, collection, rows, view } = listing;
  const limit = query.get("limit");
  if (limit !== null && !/^\d+$/.test(limit)) {
    throw badResourceRequest("limit", `Limit must be an integer 0 or greater and not '${limit}'`);
  }

  const filters = [...new Set(query.keys())]
    .filter((name) => name !== "tags" && Object.hasOwn(attributes, name))
    .map((name) => ({ name, wanted: query.getAll(name) }));
  function matches(row: Row): boolean {
    if (neutron.has("standard-attr-tag") && !matchesTags(query, row.tags)) return false;
    // Most filters name a stored field, and building every view would slow a large list down.
    // What counts as shared depends on who asks.
    return filters.every(({ name, wanted }) =>
      fieldMatches(Object.hasOwn(row, name) && name !== "shared" ? row[name as keyof Row] : view(row)[name], wanted),
    );
  }

  const isReversed = isTrue(query.get("page_reverse"));
  const sorted = sortBy(rows, readSortKeys(query, attributes), (row, key) => row[key as keyof Row]);
  const page = paginate(call, {
    sorted: isReversed ? sorted.reverse() : sorted,
    matches,
    pageSize: neutron.region.settings.pageSize,
    badMarker: (marker) => collection.notFound(marker),
  });
  const items = isReversed ? page.items.reverse() : page.items;

  const [first, last] = [items.at(0), items.at(-1)];
  const link = (rel: string, marker: string, page_reverse: string | null): object => ({
    rel,
    href: withQuery(url, { marker, page_reverse }).href,
  });
  const links = [
    ...(last && (isReversed || page.next) ? [link("next", last.id, null)] : []),
    ...(first && (!isReversed || page.next) ? [link("previous", first.id, "True")] : []),
  ];
  const isPaged = Number(limit) > 0 || query.has("marker") || page.next !== undefined;
  const fields = query.getAll("fields");
  return {
    [plural]: items.map((row) => (fields.length > 0 ? pick(view(row), ...fields) : view(row))),
    ...(isPaged && links.length > 0 && { [`${plural}_links`]: links }),
  };
}

function readSortKeys(query: URLSearchParams, attributes: Attributes): SortKey[] {
  const [keys, directions] = [query.getAll("sort_key"), query.getAll("sort_dir")];
  if (keys.length !== directions.length) throw badRequest("The number of sort_keys and sort_dirs must be same");
  const unknown = keys.filter((key) => !Object.hasOwn(attributes, key));
  if (unknown.length > 0) throw badRequest(`${repr(unknown)} is invalid attribute for sort_keys`);
  const wrong = directions.filter((direction) => direction !== "asc" && direction !== "desc");
  if (wrong.length > 0)
    throw badRequest(`${repr(wrong)} is invalid value for sort_dirs, valid value is 'asc' and 'desc'`);
  return keys.map((key, position) => ({ key, descending: directions[position] === "desc" }));
}

/** A field matches any of the values. A list of objects is matched by `key=value`, as in `fixed_ips`. */
function fieldMatches(value: unknown, wanted: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => fieldMatches(item, wanted));
  if (typeof value === "boolean") return wanted.some((text) => isTrue(text) === value);
  if (!isObject(value)) return wanted.includes(String(value ?? ""));
  const pairs = wanted.map((pair) => pair.split("="));
  return pairs.every(([key = ""]) => {
    const alternatives = pairs.filter(([other]) => other === key).map(([, text = ""]) => text);
    if (!key.endsWith("_substr")) return alternatives.includes(String(value[key]));
    return alternatives.some((text) => String(value[key.replace(/_substr$/, "")]).includes(text));
  });
}
