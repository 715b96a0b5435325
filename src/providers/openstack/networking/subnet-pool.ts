import { ArgumentError, bool, int, list, string, toWire, UNKNOWN } from "../../../sdk/index.ts";
import { isCidr } from "../addresses.ts";
import { atLeast, between, isNotEmpty } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import type { OpenStackResource } from "../declare.ts";
import { value_specs } from "../value-specs.ts";
import { type SubnetPool, subnetPools } from "./api.ts";
import { description, history, project_id, revised, tagged } from "./fields.ts";
import { neutronResource, updateObject } from "./neutron.ts";
import { compact, subtract } from "./prefixes.ts";

const prefixLength = (text: string) => int(text).optional().computed().check(between(0, 128));

const schema = {
  name: string("A name, which need not be unique.").required().check(isNotEmpty),
  description,
  prefixes: list(string().check(isCidr), "The ranges that subnets come from. One that no subnet uses can be removed.")
    .required()
    .comparedAs(compact)
    .local(),
  ip_version: int("The address family, which follows from `prefixes`. A change of family replaces the pool.")
    .optional()
    .computed()
    .oneOf(4, 6),
  default_prefixlen: prefixLength("The prefix length of a subnet that asks for none."),
  min_prefixlen: prefixLength("The prefix length of the largest subnet allowed."),
  max_prefixlen: prefixLength("The prefix length of the smallest subnet allowed."),
  default_quota: int("How many IPv4 addresses, or IPv6 /64s, a project may take. 0 is no limit.")
    .default(0)
    .check(atLeast(0)),
  address_scope_id: string("The address scope.").optional(),
  shared: bool("Whether every project may use it. Needs an administrator.").default(false).replaces(),
  is_default: bool("Whether it is the cloud's default pool for its family. Needs an administrator.").default(false),
  project_id,
  ...tagged,
  ...history,
  value_specs,
};

export const subnetPool: OpenStackResource = neutronResource({
  type: "openstack_networking_subnetpool_v2",
  description: "Ranges of addresses from which Neutron cuts subnets that do not overlap.",
  kind: subnetPools,
  schema,
  derived: revised,

  validate({ prefixes, ip_version }) {
    if (prefixes === UNKNOWN) return;
    if (prefixes.length === 0) throw new ArgumentError("prefixes", "prefixes needs at least one range.");
    const [version, other] = versionsIn(prefixes);
    if (other) throw new ArgumentError("prefixes", "prefixes cannot mix IPv4 and IPv6.");
    if (version && ip_version && ip_version !== UNKNOWN && ip_version !== version) {
      throw new ArgumentError(
        "ip_version",
        `prefixes are IPv${version}: set ip_version = ${version}, or leave it out.`,
      );
    }
  },

  plan({ prior, planned, replace }) {
    const [version] = planned.prefixes === UNKNOWN ? [] : versionsIn(planned.prefixes);
    if (prior && version && version !== versionsIn(prior.prefixes)[0] && prior.prefixes.length > 0) replace("prefixes");
  },

  encode: ({ prefixes, default_quota }) => ({
    prefixes: compact(prefixes),
    default_quota: default_quota || undefined,
    ip_version: undefined,
  }),

  decode: (pool, { state, imported }) => ({
    ...prefixLengthsOf(pool),
    prefixes: pool.prefixes,
    // A pool can only become shared through an RBAC policy, which is no reason to replace it.
    shared: imported || state.shared ? pool.shared : false,
  }),

  async update(cloud, update) {
    const { prior, values, changed } = update;
    if (changed.has("prefixes")) await changePrefixes(cloud, prior.id, prior.prefixes, values.prefixes);
    await updateObject(cloud, subnetPools, update, {
      ...toWire(schema, values, changed),
      ...(changed.has("address_scope_id") && { address_scope_id: values.address_scope_id || null }),
      ip_version: undefined,
    });
  },
});

export function prefixLengthsOf(
  pool: SubnetPool,
): Record<`${"default" | "min" | "max"}_prefixlen`, number | undefined> {
  const numberIn = (text: string | number | undefined): number | undefined =>
    text === undefined ? text : Number(text);
  return {
    default_prefixlen: numberIn(pool.default_prefixlen),
    min_prefixlen: numberIn(pool.min_prefixlen),
    max_prefixlen: numberIn(pool.max_prefixlen),
  };
}

function versionsIn(prefixes: readonly unknown[]): number[] {
  const known = prefixes.filter((prefix) => typeof prefix === "string");
  return [...new Set(known.map((prefix) => (prefix.includes(":") ? 6 : 4)))];
}

/** An update can only add to a pool. Adding comes first, as Neutron cannot update a pool that is empty. */
async function changePrefixes(cloud: Cloud, id: string, before: string[], after: string[]): Promise<void> {
  const removed = subtract(before, after);
  if (removed.length > 0 && !(await cloud.hasExtension("subnetpool-prefix-ops"))) {
    throw new ArgumentError(
      "prefixes",
      `This cloud cannot take ${removed.join(", ")} out of a pool: it lacks the subnetpool-prefix-ops extension.`,
    );
  }
  if (subtract(after, before).length > 0)
    await cloud.update(subnetPools, id, { prefixes: compact([...before, ...after]) });
  if (removed.length === 0) return;
  const path = [...subnetPools.path, id, "remove_prefixes"];
  await cloud.call("network", { method: "PUT", path, body: { prefixes: removed }, repeatable: true });
}
