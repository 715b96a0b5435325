import type { Types } from "../declare.ts";
import { groupData, policyData, ruleData } from "./data.ts";
import { group } from "./group.ts";
import { policy } from "./policy.ts";
import { rule } from "./rule.ts";

export const firewalls: Types = {
  resources: [group, policy, rule],
  dataSources: [groupData, policyData, ruleData],
};
