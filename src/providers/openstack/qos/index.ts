import type { Types } from "../declare.ts";
import { bandwidthLimitRule, bandwidthLimitRuleData } from "./bandwidth-limit-rule.ts";
import { dscpMarkingRule, dscpMarkingRuleData } from "./dscp-marking-rule.ts";
import { minimumBandwidthRule, minimumBandwidthRuleData } from "./minimum-bandwidth-rule.ts";
import { policy, policyData } from "./policy.ts";

export const qos: Types = {
  resources: [bandwidthLimitRule, dscpMarkingRule, minimumBandwidthRule, policy],
  dataSources: [bandwidthLimitRuleData, dscpMarkingRuleData, minimumBandwidthRuleData, policyData],
};
