import { type Call, owns } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { paginate, readCount, readSortKeys, sortBy, withQuery } from "../api/listing.ts";
import { VISIBILITIES } from "./fields.ts";
import { type Glance, type Image, imageView } from "./state.ts";

const SORT_KEYS = ["name", "status", "container_format", "disk_format", "size", "id", "created_at", "updated_at"];
const TAKES_IN = ["id", "name", "status", "container_format", "disk_format"];
const NOT_FILTERS = ["limit", "marker", "sort", "sort_key", "sort_dir", "member_status", "visibility", "os_hidden"];
const DEFAULT_LIMIT = 25;

type Filter = (image: Image) => boolean;

export function listImages(glance: Glance, call: Call): object {
  const { query, url, caller } = call;
  const filters = [
    visibilityFilter(call),
    memberFilter(glance, call),
    flagFilter("os_hidden", query.get("os_hidden") ?? "false"),
  ];
  for (const [name, value] of query) if (!NOT_FILTERS.includes(name)) filters.push(fieldFilter(query, name, value));

  const newestFirst = glance.images
    .all()
    .filter((image) => glance.visible(image.id, caller))
    .reverse();
  const { pageSize } = glance.region.settings;
  const { items, next } = paginate(call, {
    sorted: sortBy(newestFirst, readSortKeys(query, SORT_KEYS), (image, key) => image[key as keyof Image]),
    matches: (image) => filters.every((filter) => filter(image)),
    pageSize: query.has("limit") ? pageSize : Math.min(pageSize, DEFAULT_LIMIT),
    badMarker: (marker) => badRequest(`No image found with ID ${marker}`),
  });
  return {
    images: items.map(imageView),
    first: `/v2/images${withQuery(url, { marker: null }).search}`,
    schema: "/v2/schemas/images",
    ...(next && { next: `/v2/images${next.search}` }),
  };
}

/** Other projects' community images are listed only on request. */
function visibilityFilter({ query, caller }: Call): Filter {
  const wanted = query.get("visibility");
  if (wanted === null)
    return (image) => image.visibility !== "community" || owns({ ...caller, isAdmin: false }, image.owner);
  if (wanted !== "all" && !VISIBILITIES.includes(wanted)) throw badRequest(`Invalid visibility value: ${wanted}`);
  return (image) => wanted === "all" || image.visibility === wanted;
}

/** An image that is shared with the project is listed once that has accepted it, or on request. */
function memberFilter(glance: Glance, { query, caller }: Call): Filter {
  const wanted = query.get("member_status") ?? "accepted";
  if (!["pending", "accepted", "rejected", "all"].includes(wanted)) throw badRequest(`Invalid status: ${wanted}`);
  return (image) => {
    const member = owns(caller, image.owner) ? undefined : glance.membership(image, caller);
    return !member || wanted === "all" || member.status === wanted;
  };
}

function flagFilter(name: "os_hidden" | "protected", value: string): Filter {
  const wanted = value.toLowerCase();
  if (wanted !== "true" && wanted !== "false") {
    throw badRequest(`Invalid value '${value}' for '${name}' filter. Valid values are 'true' or 'false'.`);
  }
  return (image) => String(image[name]) === wanted;
}

function fieldFilter(query: URLSearchParams, name: string, value: string): Filter {
  if (name === "tag") return (image) => image.tags.includes(value);
  if (name === "protected") return flagFilter(name, value);
  if (name === "created_at" || name === "updated_at") return timeFilter(name, value);
  if (name === "size_min" || name === "size_max") {
    const bound = readCount(query, name) ?? 0;
    return ({ size }) => size !== null && (name === "size_min" ? size >= bound : size <= bound);
  }
  const wanted = TAKES_IN.includes(name) ? alternatives(value) : [value];
  return (image) => wanted.includes(String(imageView(image)[name] ?? ""));
}

const COMPARISONS: Readonly<Record<string, readonly number[]>> = {
  eq: [0],
  neq: [-1, 1],
  gt: [1],
  gte: [0, 1],
  lt: [-1],
  lte: [-1, 0],
};

function timeFilter(name: "created_at" | "updated_at", value: string): Filter {
  const [, operator = "eq", time = ""] = /^(?:(eq|neq|gte?|lte?):)?(.*)$/s.exec(value) ?? [];
  const bound = Date.parse(time);
  if (Number.isNaN(bound)) throw badRequest(`Bad "${name}" query filter format. Use ISO 8601 DateTime notation.`);
  return (image) => COMPARISONS[operator]?.includes(Math.sign(Date.parse(image[name]) - bound)) ?? false;
}

/** The text before a colon is an operator. */
function alternatives(expression: string): string[] {
  const [, operator = "eq", operand = expression] = /^([^:]*):(.*)$/s.exec(expression) ?? [];
  if (operator === "eq") return [operand];
  if (operator !== "in") throw badRequest(`Unable to filter by unknown operator '${operator}'.`);
  return [...operand.matchAll(/"([^"]*)"|[^,]+/g)].map(([bare, quoted]) => quoted ?? bare);
}
