import { ADDRESS_BITS, blockAround, type Cidr, formatCidr, overlap, parseCidr } from "../../core/ip.ts";
import { ApiError, badRequest, fail } from "../api/errors.ts";
import { computed, editable, fixed, required } from "./attributes.ts";
import * as check from "./checks.ts";
import { defineKind, type Resource } from "./kind.ts";
import type { SubnetPool } from "./model.ts";
import type { Neutron } from "./state.ts";

export const subnetPools: Resource = defineKind({
  singular: "subnetpool",
  plural: "subnetpools",
  extension: "subnet_allocation",
  attributes: {
    name: editable(check.text),
    prefixes: required(check.uniqueList(check.cidr)),
    default_prefixlen: fixed(check.count),
    min_prefixlen: fixed(check.count),
    max_prefixlen: fixed(check.count),
    shared: fixed(check.boolean, { admin: "set", default: false }),
    is_default: editable(check.boolean, { admin: "set", default: false }),
    ip_version: computed(),
  },
  collection: (neutron) => neutron.subnetPools,
  create({ neutron }, input, standard) {
    const prefixes = input.prefixes.map(parseCidr);
    const { version } =
      prefixes[0] ?? fail(badRequest("Illegal subnetpool prefix list: it is empty.", "EmptySubnetPoolPrefixList"));
    if (prefixes.some((prefix) => prefix.version !== version)) {
      throw badRequest("Cannot mix IPv4 and IPv6 prefixes in a subnet pool.", "PrefixVersionMismatch");
    }
    const { min_prefixlen = version === 4 ? 8 : 64, max_prefixlen = ADDRESS_BITS[version] } = input;
    const { default_prefixlen = min_prefixlen } = input;
    if (
      min_prefixlen > default_prefixlen ||
      default_prefixlen > max_prefixlen ||
      max_prefixlen > ADDRESS_BITS[version]
    ) {
      throw badRequest(
        `Illegal prefix bounds: min_prefixlen=${min_prefixlen}, default_prefixlen=${default_prefixlen}, ` +
          `max_prefixlen=${max_prefixlen}.`,
        "IllegalSubnetPoolPrefixBounds",
      );
    }
    return neutron.subnetPools.add({
      ...standard,
      name: "",
      shared: false,
      is_default: false,
      ...input,
      prefixes: prefixes.map(formatCidr),
      ip_version: version,
      min_prefixlen,
      default_prefixlen,
      max_prefixlen,
    });
  },
  remove({ neutron }, pool) {
    if (neutron.subnets.count("subnetpool_id", pool.id) === 0) return;
    throw badRequest("Unable to delete subnet pool: Subnet pool has existing allocations.", "SubnetPoolDeleteError");
  },
  view: () => ({ default_quota: null, address_scope_id: null }),
});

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
