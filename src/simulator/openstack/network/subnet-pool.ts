import { ADDRESS_BITS, blockAround, type Cidr, cidrsOverlap, overlap, parseCidr } from "../../core/ip.ts";
import { omit } from "../../core/json.ts";
import { owns } from "../api/call.ts";
import { ApiError, badRequest, conflict, fail, notFound } from "../api/errors.ts";
import { scopeAffinityError } from "./address-scope.ts";
import { computed, editable, fixed, needed } from "./attributes.ts";
import * as check from "./checks.ts";
import { invalidInput } from "./errors.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { SubnetPool } from "./model.ts";
import { compact, difference } from "./prefixes.ts";
import { EVERY_PROJECT } from "./rbac-state.ts";
import type { Context, Neutron } from "./state.ts";

const prefixList = check.uniqueList(check.cidr);

export const subnetPools: Resource = defineKind({
  singular: "subnetpool",
  plural: "subnetpools",
  extension: "subnet_allocation",
  attributes: {
    name: editable(check.text),
    prefixes: needed(prefixList),
    default_prefixlen: editable(check.count),
    min_prefixlen: editable(check.count),
    max_prefixlen: editable(check.count),
    default_quota: editable(check.count),
    address_scope_id: editable(check.nullable(check.uuid), { extension: "address-scope" }),
    shared: fixed(check.boolean, { admin: "set", default: false }),
    is_default: editable(check.boolean, { admin: "set", default: false }),
    ip_version: computed(),
  },
  collection: (neutron) => neutron.subnetPools,
  create(context, input, standard) {
    const ip_version = versionOf(input.prefixes);
    const { min_prefixlen = ip_version === 4 ? 8 : 64 } = input;
    const pool: SubnetPool = {
      ...standard,
      name: "",
      is_default: false,
      default_quota: null,
      address_scope_id: null,
      min_prefixlen,
      default_prefixlen: min_prefixlen,
      max_prefixlen: ADDRESS_BITS[ip_version],
      ...omit(input, "shared"),
      prefixes: compact(input.prefixes),
      ip_version,
    };
    checkPool(context, pool);
    if (input.shared) checkScopeShared(context.neutron, pool, EVERY_PROJECT);
    context.neutron.rbac.setPublic("subnetpool", pool, input.shared);
    return context.neutron.subnetPools.add(pool);
  },
  update(context, pool, input) {
    const { prefixes = pool.prefixes } = input;
    if (difference(pool.prefixes, prefixes).length > 0) {
      throw illegalPrefixes("Existing prefixes must be a subset of the new prefixes");
    }
    versionOf(prefixes);
    const scope = context.neutron.addressScopes.get(pool.address_scope_id);
    if (scope && !owns(context.caller, scope.project_id)) {
      const reason = `subnetpool ${pool.id} cannot be updated when associated with shared address scope ${scope.id}`;
      throw badRequest(`Illegal subnetpool update : ${reason}.`, "IllegalSubnetPoolUpdate");
    }
    const changes = { ...input, prefixes: compact(prefixes) };
    checkPool(context, { ...pool, ...changes });
    return changes;
  },
  remove({ neutron }, pool) {
    if (neutron.subnets.count("subnetpool_id", pool.id) === 0) return;
    throw badRequest("Unable to delete subnet pool: Subnet pool has existing allocations.", "SubnetPoolDeleteError");
  },
  view: ({ neutron, caller }, pool) => ({
    shared: neutron.rbac.allows(pool, caller.projectId),
    // Neutron gives these as texts.
    min_prefixlen: String(pool.min_prefixlen),
    default_prefixlen: String(pool.default_prefixlen),
    max_prefixlen: String(pool.max_prefixlen),
  }),
  actions: {
    remove_prefixes({ neutron }, pool, body) {
      if (!neutron.has("subnetpool-prefix-ops")) throw notFound("The resource could not be found.");
      const removed = prefixList(check.anyDictionary(body, "body").prefixes, "prefixes");
      const allocated = neutron.subnets.where("subnetpool_id", pool.id).map((subnet) => subnet.cidr);
      if (intersect(allocated, removed)) {
        throw illegalPrefixes("One or more the prefixes to be removed is in use by a subnet.");
      }
      return { prefixes: neutron.subnetPools.revise(pool, { prefixes: difference(pool.prefixes, removed) }).prefixes };
    },
  },
});

/** A pool can be shared only with those who may use its scope. */
export function checkScopeShared(neutron: Neutron, pool: SubnetPool, target: string): void {
  const scope = neutron.addressScopes.get(pool.address_scope_id);
  if (!scope || neutron.rbac.allows(scope, target)) return;
  throw invalidInput(
    `Failed to create RBAC policy on object ${pool.id} because target project doesn't have access to ` +
      "associated address scope",
  );
}

function illegalPrefixes(reason: string): ApiError {
  return badRequest(`Illegal update to prefixes: ${reason}.`, "IllegalSubnetPoolPrefixUpdate");
}

function intersect(a: readonly string[], b: readonly string[]): boolean {
  return a.some((one) => b.some((other) => cidrsOverlap(parseCidr(one), parseCidr(other))));
}

function versionOf(prefixes: readonly string[]): Cidr["version"] {
  const versions = new Set(prefixes.map((prefix) => parseCidr(prefix).version));
  if (versions.size > 1)
    throw badRequest("Cannot mix IPv4 and IPv6 prefixes in a subnet pool.", "PrefixVersionMismatch");
  return [...versions][0] ?? fail(badRequest("Empty subnet pool prefix list.", "EmptySubnetPoolPrefixList"));
}

function checkPool(context: Context, pool: SubnetPool): void {
  const { min_prefixlen, default_prefixlen, max_prefixlen, ip_version } = pool;
  if (
    min_prefixlen > default_prefixlen ||
    default_prefixlen > max_prefixlen ||
    max_prefixlen > ADDRESS_BITS[ip_version]
  ) {
    throw badRequest(
      `Illegal prefix bounds: min_prefixlen=${min_prefixlen}, default_prefixlen=${default_prefixlen}, ` +
        `max_prefixlen=${max_prefixlen}.`,
      "IllegalSubnetPoolPrefixBounds",
    );
  }
  const defaults = context.neutron.subnetPools.where("is_default", true);
  if (pool.is_default && defaults.some((other) => other.id !== pool.id && other.ip_version === ip_version)) {
    throw invalidInput(
      "A default subnetpool for this IP family has already been set. Only one default may exist per IP family",
    );
  }
  if (pool.address_scope_id) checkScope(context, pool, pool.address_scope_id);
}

function checkScope({ neutron, caller }: Context, pool: SubnetPool, scopeId: string): void {
  const { ip_version } = neutron.addressScopes.find(scopeId, caller);
  if (ip_version !== pool.ip_version) {
    throw badRequest(
      `Illegal subnetpool association: subnetpool ${pool.id} cannot associate with address scope ${scopeId} ` +
        `because subnetpool ip_version is not ${ip_version}.`,
      "IllegalSubnetPoolIpVersionAssociationToAddressScope",
    );
  }
  const neighbours = neutron.subnets
    .where("subnetpool_id", pool.id)
    .flatMap((subnet) => neutron.subnets.where("network_id", subnet.network_id));
  if (neighbours.some((subnet) => subnet.ip_version === ip_version && subnet.subnetpool_id !== pool.id)) {
    throw scopeAffinityError();
  }
  const others = neutron.subnetPools.where("address_scope_id", scopeId).filter((other) => other.id !== pool.id);
  if (others.some((other) => intersect(other.prefixes, pool.prefixes))) {
    throw conflict(
      "Failed to associate address scope: subnetpools within an address scope must have unique prefixes.",
      "AddressScopePrefixConflict",
    );
  }
}

/** The quota counts IPv4 addresses or IPv6 /64s. Neutron adds up the subnets of the pool's own project, whoever asks. */
function checkQuota(neutron: Neutron, pool: SubnetPool, length: number): void {
  if (!pool.default_quota) return;
  const lengths = neutron.subnets
    .where("subnetpool_id", pool.id)
    .filter((subnet) => subnet.project_id === pool.project_id)
    .map((subnet) => parseCidr(subnet.cidr).prefixLength);
  const unit = pool.ip_version === 4 ? 32 : 64;
  const total = [...lengths, length].reduce((sum, each) => sum + 2 ** (unit - each), 0);
  if (total > pool.default_quota)
    throw conflict("Per-tenant subnet pool prefix quota exceeded.", "SubnetPoolQuotaExceeded");
}

/** The wanted block if it is free, or the first free block with the wanted prefix length. */
export function allocateFromPool(neutron: Neutron, pool: SubnetPool, wanted: Cidr | number): Cidr {
  const length = typeof wanted === "number" ? wanted : wanted.prefixLength;
  const refusal = `Unable to allocate subnet with prefix length ${length}`;
  if (length < pool.min_prefixlen) {
    throw badRequest(`${refusal}, minimum allowed prefix is ${pool.min_prefixlen}.`, "MinPrefixSubnetAllocationError");
  }
  if (length > pool.max_prefixlen) {
    throw badRequest(`${refusal}, maximum allowed prefix is ${pool.max_prefixlen}.`, "MaxPrefixSubnetAllocationError");
  }
  const taken = neutron.subnets.where("subnetpool_id", pool.id).map((subnet) => parseCidr(subnet.cidr));
  checkQuota(neutron, pool, length);
  for (const prefix of pool.prefixes.map(parseCidr)) {
    let block =
      typeof wanted === "number" ? blockAround({ version: prefix.version, value: prefix.first }, length) : wanted;
    while (prefix.first <= block.first && block.last <= prefix.last) {
      const obstacle = taken.find((other) => overlap(other, block));
      if (!obstacle) return block;
      if (typeof wanted !== "number") break;
      // Blocks nest, so the shorter prefix is the larger one.
      const end = obstacle.prefixLength < length ? obstacle.last : block.last;
      block = blockAround({ version: prefix.version, value: end + 1n }, length);
    }
  }
  const reason =
    typeof wanted === "number"
      ? `Insufficient prefix space to allocate subnet size /${length}`
      : "Cannot allocate requested subnet from the available set of prefixes";
  // Neutron gives this refusal no status of its own.
  throw new ApiError(500, `Failed to allocate subnet: ${reason}.`, "SubnetAllocationError");
}
