import type { Resource } from "../kind.ts";
import { firewalls, v1 } from "./firewall.ts";
import { groups, v2 } from "./group.ts";
import { policyKind } from "./policy.ts";
import { ruleKind } from "./rule.ts";

export const firewallKinds: readonly Resource[] = [
  groups,
  policyKind(v2),
  ruleKind(v2),
  firewalls,
  policyKind(v1),
  ruleKind(v1),
];
