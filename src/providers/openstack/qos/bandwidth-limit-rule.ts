import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";
import { filter } from "../search.ts";
import { direction, kilobits } from "./fields.ts";
import { ruleDataSource, ruleResource } from "./rule.ts";

const ruleType = { name: "bandwidth_limit", noun: "bandwidth limit rule" };
const max_kbps = kilobits("The highest rate, in kilobits a second.");
const max_burst_kbps = kilobits("The largest burst, in kilobits. With 0, the driver chooses.");

export const bandwidthLimitRule: OpenStackResource = ruleResource(
  ruleType,
  "Limits the bandwidth of each port that has the policy.",
  {
    max_kbps: max_kbps.required(),
    max_burst_kbps: max_burst_kbps.default(0),
    direction: direction.default("egress"),
  },
);

export const bandwidthLimitRuleData: OpenStackDataSource = ruleDataSource(ruleType, {
  max_kbps: filter(max_kbps),
  max_burst_kbps: filter(max_burst_kbps),
  direction: direction.computed(),
});
