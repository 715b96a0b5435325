import type { Kind } from "../client/index.ts";
import type { NeutronObject } from "../networking/api.ts";

export interface Rule extends NeutronObject {
  readonly protocol?: string | null;
  /** One policy in v1. In v2 a list, which only the read of a single rule fills in. */
  readonly firewall_policy_id?: string | readonly string[] | null;
}

export interface Policy extends NeutronObject {
  readonly firewall_rules?: readonly string[];
}

export interface Group extends NeutronObject {
  readonly ports?: readonly string[];
  readonly ingress_firewall_policy_id?: string | null;
  readonly egress_firewall_policy_id?: string | null;
}

export function neutronKind<T>(prefix: string, noun: string, singular: string, plural: string): Kind<T> {
  return { service: "network", noun, path: [prefix, plural], singular, plural };
}

/** A collection whose objects have had a description from the start, without an extension. */
export function markedKind<T>(prefix: string, noun: string, singular: string, plural: string): Kind<T> {
  return { ...neutronKind<T>(prefix, noun, singular, plural), proof: { by: "marker", field: "description" } };
}

/** A version of FWaaS. Rules and policies work alike in both. */
export interface FirewallApi {
  readonly rules: Kind<Rule>;
  readonly policies: Kind<Policy>;
  /** What applies policies, and its fields that name one. */
  readonly appliers: Kind<NeutronObject>;
  readonly policyFields: readonly string[];
}

export function rulesAndPolicies(prefix: string): Pick<FirewallApi, "rules" | "policies"> {
  return {
    rules: markedKind(prefix, "firewall rule", "firewall_rule", "firewall_rules"),
    policies: markedKind(prefix, "firewall policy", "firewall_policy", "firewall_policies"),
  };
}

export const groups: Kind<Group> = {
  ...markedKind<Group>("fwaas", "firewall group", "firewall_group", "firewall_groups"),
  listed: { filters: ["id"] },
};

const { rules, policies } = rulesAndPolicies("fwaas");

export const v2: FirewallApi = {
  // A list of rules leaves out their policies, so each is read by itself.
  rules,
  policies: { ...policies, listed: { filters: ["id"] } },
  appliers: groups,
  policyFields: ["ingress_firewall_policy_id", "egress_firewall_policy_id"],
};

export function policiesOf(rule: Rule): string[] {
  return [rule.firewall_policy_id ?? []].flat();
}
