import { type Call, listsProject } from "../api/call.ts";
import { badRequest } from "../api/errors.ts";
import { linkedList, paginate, readCount, readSortKeys, sortBy } from "../api/listing.ts";
import { isTrue } from "../api/values.ts";
import type { Cinder, Stored } from "./state.ts";

const SORT_KEYS = [
  "id",
  "name",
  "display_name",
  "status",
  "size",
  "availability_zone",
  "bootable",
  "created_at",
  "updated_at",
];
const NOT_FILTERS = [
  "limit",
  "marker",
  "offset",
  "sort",
  "sort_key",
  "sort_dir",
  "all_tenants",
  "project_id",
  "with_count",
];

interface Listing<Row extends Stored> {
  readonly cinder: Cinder;
  readonly plural: string;
  readonly rows: readonly Row[];
  readonly filters: readonly string[];
  /** The values to filter and sort by. */
  read(row: Row): Record<string, unknown>;
  view(row: Row): object;
}

/** A list of volumes or snapshots, newest first. */
export function listBody<Row extends Stored>(
  call: Call,
  { cinder, plural, rows, filters, read, view }: Listing<Row>,
): object {
  const { query, version } = call;
  const isKnown = (name: string): boolean => filters.includes(version.atLeast("3.34") ? name.replace(/~$/, "") : name);
  const unknown = [...query.keys()].filter((name) => !isKnown(name) && !NOT_FILTERS.includes(name));
  if (unknown.length > 0 && version.atLeast("3.31"))
    throw badRequest(`Invalid filters ${unknown.join(",")} are found in query options.`);
  const tests = [...query].filter(([name]) => isKnown(name)).map(([name, wanted]) => filterOf(name, wanted));
  const matches = (row: Row): boolean => tests.every((test) => test(read(row)));

  const newestFirst = rows.filter((row) => listsProject(call, row.projectId)).reverse();
  const sorted = sortBy(
    newestFirst,
    readSortKeys(query, SORT_KEYS),
    (row, key) => read(row)[key.replace("display_", "")],
  );
  const offset = readCount(query, "offset");
  const page = paginate(call, {
    sorted: offset ? sorted.filter(matches).slice(offset) : sorted,
    matches,
    pageSize: cinder.region.settings.pageSize,
  });
  const wantsCount = version.atLeast("3.45") && isTrue(query.get("with_count"));
  return { ...linkedList(plural, page, view), ...(wantsCount && { count: sorted.filter(matches).length }) };
}

function filterOf(name: string, wanted: string): (fields: Record<string, unknown>) => boolean {
  if (name.endsWith("~")) return (fields) => String(fields[name.slice(0, -1)] ?? "").includes(wanted);
  if (name === "bootable") return (fields) => fields.bootable === isTrue(wanted);
  if (name !== "metadata") return (fields) => String(fields[name] ?? "") === wanted;
  // Cinder reads this filter as a Python dictionary, so both kinds of quotes occur.
  const strings = [...wanted.matchAll(/'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g)].map(([, single, double]) =>
    (single ?? double ?? "").replace(/\\(.)/g, "$1"),
  );
  return (fields) => {
    const held = fields.metadata as Stored["metadata"];
    return strings.every((key, position) => position % 2 === 1 || held[key] === strings[position + 1]);
  };
}
