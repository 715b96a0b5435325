import { int } from "../../../sdk/index.ts";
import { between } from "../checks.ts";
import type { OpenStackDataSource, OpenStackResource } from "../declare.ts";
import { filter } from "../search.ts";
import { ruleDataSource, ruleResource } from "./rule.ts";

const ruleType = { name: "dscp_marking", noun: "DSCP marking rule" };
const dscp_mark = int("The code point. Neutron takes 0, the even numbers from 8 to 40, 44, 46, 48 and 56.").check(
  between(0, 63),
);

export const dscpMarkingRule: OpenStackResource = ruleResource(
  ruleType,
  "Marks the packets that leave each port that has the policy.",
  { dscp_mark: dscp_mark.required() },
);

export const dscpMarkingRuleData: OpenStackDataSource = ruleDataSource(ruleType, { dscp_mark: filter(dscp_mark) });
