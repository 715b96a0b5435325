import { ArgumentError, bool, list, UNKNOWN } from "../../../sdk/index.ts";
import { createNamed, type Kind, type Rack, relisted, unlessGone } from "../client/index.ts";
import {
  listDataSource,
  namedDataSource,
  namedResource,
  type OxideDataSource,
  type OxideResource,
  reportNamed,
} from "../declare.ts";
import { description, name } from "../fields.ts";
import { areRanges, type Range, range, rangeKey, versionOf } from "../networks.ts";
import { ipPools, linkedIpPools } from "./api.ts";

const schema = {
  name,
  description,
  ranges: list(
    range,
    "Its addresses, in any order. The first ranges decide the pool's IP version, which is otherwise 4.",
  )
    .optional()
    .local()
    .check(areRanges)
    .check((ranges) =>
      new Set(ranges.map(({ first_address }) => versionOf(first_address))).size > 1
        ? "cannot mix IP versions"
        : undefined,
    )
    .comparedAs((ranges) => ranges.toSorted((a, b) => (rangeKey(a) < rangeKey(b) ? -1 : 1))),
};

export const ipPool: OxideResource = namedResource({
  type: "oxide_ip_pool",
  description: "External addresses for the silos that it is linked to.",
  kind: ipPools,
  schema,
  plan({ prior, planned, memory }) {
    const [first] = planned.ranges === UNKNOWN ? [] : (planned.ranges ?? []);
    if (!prior || !memory.version || !first || first === UNKNOWN || first.first_address === UNKNOWN) return;
    if (versionOf(first.first_address) !== memory.version) {
      throw new ArgumentError(
        "ranges",
        `ranges must be IP${memory.version}, as the pool is. Make another pool for these.`,
      );
    }
  },
  async create(rack, { values: { name, description, ranges }, save }) {
    const ip_version = versionOf(ranges?.[0]?.first_address ?? "");
    const { id } = await createNamed(rack, ipPools, { body: { name, description, ip_version } });
    save({ id });
    await send(rack, id, "add", ranges ?? []);
  },
  async read(rack, { state, memory }) {
    const pool = await rack.findStored(ipPools, state);
    if (!pool) return null;
    memory.version = pool.ip_version;
    return { ...reportNamed(schema, pool), ranges: [...(await rangesOf(rack, pool.id, state.ranges))] };
  },
  async update(rack, { prior, values: { name, description, ranges }, changed }) {
    if (changed.has("name") || changed.has("description")) await rack.update(ipPools, prior.id, { name, description });
    // Removals go first, since a widened range overlaps the one that it succeeds.
    await send(rack, prior.id, "remove", without(prior.ranges, ranges));
    await send(rack, prior.id, "add", without(ranges, prior.ranges));
  },
  async delete(rack, { state }) {
    const present = await relisted(rack, (from) => listRanges(from, state.id)).catch(unlessGone);
    if (!present) return;
    const unseen = without(present, state.ranges).map(rangeKey);
    if (unseen.length > 0)
      throw new Error(`The pool has ranges that the plan did not show: ${unseen.join(", ")}. Plan again.`);
    await send(rack, state.id, "remove", present);
    await rack.remove(ipPools, state.id);
  },
});

export const ipPoolData: OxideDataSource = namedDataSource({
  type: "oxide_ip_pool",
  description: "Finds an IP pool that is linked to the silo, by its name.",
  kind: linkedIpPools,
  schema: { is_default: bool("Whether addresses come from it when no pool is named.").computed() },
});

export const systemIpPoolsData: OxideDataSource = listDataSource({
  type: "oxide_system_ip_pools",
  description: "Lists the rack's IP pools. It needs a fleet role.",
  kind: ipPools,
  schema: {},
  attribute: "ip_pools",
  sortBy: "id_ascending",
});

/** That the list lacks one of the `expected` ranges is not taken on trust. */
function rangesOf(rack: Rack, pool: string, expected: readonly Range[] | null): Promise<readonly Range[]> {
  return relisted(
    rack,
    (from) => listRanges(from, pool),
    (found) => without(expected, found).length === 0,
  );
}

async function listRanges(rack: Rack, pool: string): Promise<Range[]> {
  const kind: Kind<{ range: { first: string; last: string } }> = {
    noun: "range",
    path: [...ipPools.path, pool, "ranges"],
  };
  return (await rack.list(kind)).map(({ range }) => ({ first_address: range.first, last_address: range.last }));
}

async function send(rack: Rack, pool: string, action: "add" | "remove", ranges: readonly Range[]): Promise<void> {
  for (const each of ranges) {
    const body = { first: each.first_address, last: each.last_address };
    await rack.change({ method: "POST", path: [...ipPools.path, pool, "ranges", action], body }, async (looking) => {
      const isThere = without([each], await rangesOf(looking, pool, [each])).length === 0;
      return isThere === (action === "add");
    });
  }
}

function without(ranges: readonly Range[] | null, others: readonly Range[] | null): Range[] {
  const keys = new Set(others?.map(rangeKey));
  return (ranges ?? []).filter((each) => !keys.has(rangeKey(each)));
}
