import type { Types } from "../declare.ts";
import { hostCategory } from "./host-category.ts";
import { policyDataSources, policyResources } from "./policies.ts";

export const affinity: Types = { resources: [hostCategory, ...policyResources], dataSources: policyDataSources };
