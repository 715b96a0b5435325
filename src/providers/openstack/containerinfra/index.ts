import type { Types } from "../declare.ts";
import { cluster, clusterData } from "./cluster.ts";
import { nodeGroup, nodeGroupData } from "./node-group.ts";
import { template, templateData } from "./template.ts";

export const containerInfra: Types = {
  resources: [cluster, nodeGroup, template],
  dataSources: [clusterData, nodeGroupData, templateData],
};
