import type { Types } from "../declare.ts";
import { allClusters, cluster } from "./cluster.ts";
import { clustersV2, clusterV2 } from "./cluster-v2.ts";
import { allHosts, host } from "./host.ts";
import { hostsV2, hostV2 } from "./host-v2.ts";
import { project } from "./project.ts";

export const clusters: Types = {
  resources: [],
  dataSources: [cluster, allClusters, clusterV2, clustersV2, host, allHosts, hostV2, hostsV2, project],
};
