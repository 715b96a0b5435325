import { z } from "zod";
import { contains, type IpVersion, overlap, parseAddress, parseCidr, type Range } from "../../core/ip.ts";
import { omit } from "../../core/json.ts";
import type { Call } from "../api/call.ts";
import { now } from "../api/collection.ts";
import { alreadyExists, invalidRequest } from "../api/errors.ts";
import { NEWEST_VERSION, type Router } from "../api/router.ts";
import { identity, identityUpdate, ip, ipVersion, versionOf } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { IpPool, IpPoolRange } from "../rows.ts";
import { serveLinks } from "./links.ts";

const MULTICAST = ["224.0.0.0/4", "ff00::/8"].map(parseCidr);

const poolType = z.enum(["unicast", "multicast"]);
const assignment = z.enum(["silos", "system_services"]);
const poolCreate = identity.extend({ ip_version: ipVersion.default("v4"), pool_type: poolType.default("unicast") });
const assignmentCreate = z.object({ assignment: assignment.default("silos") });
const ipRange = z.object({ first: ip, last: ip });

type Ends = IpPoolRange["range"];

function span({ first, last }: Ends): Range {
  return { first: parseAddress(first).value, last: parseAddress(last).value };
}

function isOrdered(ends: Ends): boolean {
  const { first, last } = span(ends);
  return versionOf(ends.first) === versionOf(ends.last) && first <= last;
}

export function rangeHolds({ range }: IpPoolRange, ip: string): boolean {
  return versionOf(range.first) === versionOf(ip) && overlap(span(range), span({ first: ip, last: ip }));
}

/** An address may be in one IP pool's range or in one subnet pool's member, and no more. */
export function isPooled(rack: Rack, wanted: Range & { version: IpVersion }): boolean {
  const ranges = rack.ipRanges
    .all()
    .map(({ range }) => ({ version: parseAddress(range.first).version, ...span(range) }));
  const members = rack.subnetPoolMembers.all().map(({ subnet }) => parseCidr(subnet));
  return [...ranges, ...members].some((other) => other.version === wanted.version && overlap(other, wanted));
}

/** Text that sorts as the addresses of one IP version do. */
export function addressKey(value: bigint): string {
  return value.toString(16).padStart(32, "0");
}

export function addressesInUse(rack: Rack, pool: IpPool): Set<string> {
  const leases = [...rack.floatingIps.all(), ...rack.instanceIps.all().map(({ shown }) => shown)];
  return new Set(leases.filter(({ ip_pool_id }) => ip_pool_id === pool.id).map(({ ip }) => ip));
}

/** The newer API version adds `assignment`, and the lists' filters. */
function knowsAssignment(call: Call): boolean {
  return call.version >= NEWEST_VERSION;
}

function matches(pool: IpPool, call: Call): boolean {
  if (!knowsAssignment(call)) return pool.assignment === "silos";
  const filters = { ip_version: ipVersion, pool_type: poolType, assignment };
  return (Object.keys(filters) as (keyof typeof filters)[]).every(
    (field) => pool[field] === (call.query<string>(field, filters[field]) ?? pool[field]),
  );
}

function view(call: Call, pool: IpPool): object {
  return knowsAssignment(call) ? pool : omit(pool, "assignment");
}

function addRange(rack: Rack, pool: IpPool, range: Ends): IpPoolRange {
  if (!isOrdered(range)) throw invalidRequest("IP address ranges must be non-decreasing, and of one IP version");
  if (versionOf(range.first) !== pool.ip_version) {
    throw invalidRequest(
      `Cannot add IP${versionOf(range.first)} address range to IP${pool.ip_version} pool "${pool.name}"`,
    );
  }
  const isMulticast = (ip: string) => MULTICAST.some((block) => contains(block, parseAddress(ip)));
  if ([range.first, range.last].some((end) => isMulticast(end) !== (pool.pool_type === "multicast"))) {
    throw invalidRequest(`A ${pool.pool_type} pool takes only ${pool.pool_type} addresses`);
  }
  if (isPooled(rack, { version: parseAddress(range.first).version, ...span(range) })) {
    throw invalidRequest(`The provided IP range ${range.first}-${range.last} overlaps with an existing range`);
  }
  return rack.ipRanges.add({ id: rack.newId(), ip_pool_id: pool.id, range, time_created: now() });
}

export function serveIpPools(api: Router, rack: Rack): void {
  const { ipPools: pools, ipRanges } = rack;
  const rangesOf = (pool: IpPool) => ipRanges.where("ip_pool_id", pool.id);

  api.get("system/ip-pools", (call) => {
    const page = call.page(pools.all().filter((pool) => matches(pool, call)));
    return { ...page, items: page.items.map((pool) => view(call, pool)) };
  });
  api.get("system/ip-pools/:id", (call) => view(call, pools.at(call)));
  api.post("system/ip-pools", 201, (call) => {
    const assignment = knowsAssignment(call) ? call.body(assignmentCreate).assignment : "silos";
    return view(call, pools.create({ ...call.body(poolCreate), assignment, internal: { links: new Map() } }));
  });
  api.put("system/ip-pools/:id", (call) => view(call, pools.modify(pools.at(call), call.body(identityUpdate))));
  api.delete("system/ip-pools/:id", (call) => {
    const pool = pools.at(call);
    if (rangesOf(pool).length > 0) throw invalidRequest("IP Pool cannot be deleted while it contains IP ranges");
    pools.delete(pool);
  });

  api.get("system/ip-pools/:id/ranges", (call) =>
    call.pageBy(rangesOf(pools.at(call)), ({ range }) => addressKey(span(range).first)),
  );
  api.post("system/ip-pools/:id/ranges/add", 201, (call) => addRange(rack, pools.at(call), call.body(ipRange)));
  api.post("system/ip-pools/:id/ranges/remove", 204, (call) => {
    const pool = pools.at(call);
    const { first, last } = call.body(ipRange);
    const row = rangesOf(pool).find(({ range }) => range.first === first && range.last === last);
    if (!row) throw invalidRequest(`The provided range ${first}-${last} does not exist`);
    if ([...addressesInUse(rack, pool)].some((ip) => rangeHolds(row, ip))) {
      throw invalidRequest("IP pool ranges cannot be deleted while external IP addresses are allocated from them");
    }
    ipRanges.delete(row);
  });

  serveLinks(api, rack, {
    pools,
    poolField: "ip_pool_id",
    familyOf: (pool) => `${pool.pool_type} IP${pool.ip_version}`,
    siloView: (pool) => omit(pool, "assignment"),
    isListed: matches,
    secondDefault: (pool, siloId) => alreadyExists("ip-pool-resource", `${pool.id} ${siloId}`),
    checkLink(pool) {
      if (pool.assignment !== "silos")
        throw invalidRequest("An IP pool for system services cannot be linked to a silo");
    },
    checkUnlink(pool) {
      if (addressesInUse(rack, pool).size > 0)
        throw invalidRequest("IP addresses from this pool are in use in the linked silo");
    },
  });
}
