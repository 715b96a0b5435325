import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";
import { filter } from "../search.ts";
import { direction, kilobits } from "./fields.ts";
import { ruleDataSource, ruleResource } from "./rule.ts";

const ruleType = { name: "minimum_bandwidth", noun: "minimum bandwidth rule" };
const min_kbps = kilobits("The guaranteed rate, in kilobits a second. It may not exceed the policy's limit.");

export const minimumBandwidthRule: OpenStackResource = ruleResource(
  ruleType,
  "Guarantees bandwidth to each port that has the policy. Neutron refuses changes while a server uses such a port.",
  {
    min_kbps: min_kbps.required(),
    direction: direction.default("egress"),
  },
);

export const minimumBandwidthRuleData: OpenStackDataSource = ruleDataSource(ruleType, {
  min_kbps: filter(min_kbps),
  direction: filter(direction),
});
