import type { ByKey, Cloud, Fields, Query } from "../client/index.ts";
import type { SecurityGroupRule } from "./api.ts";
import { isSameRule, type Rule } from "./rule-meaning.ts";

/** A group cannot have two rules of the same meaning. */
export function ruleKey(list: (cloud: Cloud, query: Query) => Promise<SecurityGroupRule[]>): ByKey<SecurityGroupRule> {
  return {
    by: "key",
    around: (cloud, requests) => list(cloud, filterFor(requests)),
    holds: (rule, fields) => isSameRule(rule, fields as Rule),
    bulkGroupOf: ({ security_group_id }) => String(security_group_id),
  };
}

/** Neutron stores 1-65535 as no ports at all, so only a higher first port can narrow the list. */
function filterFor(requests: readonly Fields[]): Query {
  const firstPorts = requests.map((fields) => Number(fields.port_range_min ?? 0));
  return {
    security_group_id: String(requests[0]?.security_group_id),
    port_range_min: firstPorts.every((port) => port > 1) ? [...new Set(firstPorts)].map(String) : undefined,
  };
}
