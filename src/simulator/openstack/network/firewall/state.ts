import { Collection } from "../collection.ts";
import type { Stored } from "../model.ts";

export type Rule = Stored<{
  name: string;
  shared: boolean;
  protocol: string | null;
  ip_version: number;
  source_ip_address: string | null;
  destination_ip_address: string | null;
  source_port: string | null;
  destination_port: string | null;
  action: string;
  enabled: boolean;
}>;

export type Policy = Stored<{ name: string; shared: boolean; audited: boolean; firewall_rules: readonly string[] }>;

export type Group = Stored<{
  name: string;
  shared: boolean;
  admin_state_up: boolean;
  status: string;
  ports: readonly string[];
  ingress_firewall_policy_id: string | null;
  egress_firewall_policy_id: string | null;
}>;

export type Firewall = Stored<{
  name: string;
  admin_state_up: boolean;
  status: string;
  firewall_policy_id: string | null;
  router_ids: readonly string[];
}>;

const isShared = ({ shared }: { shared: boolean }): boolean => shared;

/** The rules and policies of one version of FWaaS. */
export class RuleBook {
  readonly rules: Collection<Rule>;
  readonly policies: Collection<Policy>;

  constructor(ruleNoun: string, policyNoun: string) {
    this.rules = new Collection<Rule>("FirewallRule", `${ruleNoun} {id} could not be found.`, isShared);
    this.policies = new Collection<Policy>("FirewallPolicy", `${policyNoun} {id} could not be found.`, isShared);
  }

  policiesWith(ruleId: string): Policy[] {
    return this.policies.all().filter(({ firewall_rules }) => firewall_rules.includes(ruleId));
  }
}

export class Firewalls {
  readonly v1: RuleBook = new RuleBook("Firewall Rule", "Firewall Policy");
  readonly v2: RuleBook = new RuleBook("Firewall rule", "Firewall policy");
  readonly firewalls: Collection<Firewall> = new Collection("Firewall", "Firewall {id} could not be found.");
  readonly groups: Collection<Group> = new Collection<Group>(
    "FirewallGroup",
    "Firewall group {id} could not be found.",
    isShared,
  );

  forgetPort(id: string): void {
    for (const group of this.groups.all().filter(({ ports }) => ports.includes(id))) {
      this.groups.update(group, { ports: group.ports.filter((port) => port !== id) });
    }
  }
}
