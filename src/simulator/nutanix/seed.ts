import { seedNetworking } from "./networking/index.ts";
import type { Prism } from "./prism.ts";
import type { Cluster } from "./rows.ts";
import { seedStorage } from "./storage/index.ts";

export function seed(prism: Prism): void {
  const first = addCluster(prism, "a", "192.0.2");
  addCluster(prism, "b", "198.51.100");
  prism.projects.insert({ name: "default", description: "The default project" });
  seedStorage(prism);
  seedNetworking(prism, first);
}

function addCluster({ clusters, hosts }: Prism, letter: string, network: string): Cluster {
  const cluster = clusters.insert({ name: `cluster-${letter}`, network });
  for (const number of [1, 2, 3]) {
    hosts.insert({
      name: `host-${letter}${number}`,
      clusterId: cluster.id,
      address: `${network}.${10 + number}`,
      controllerAddress: `${network}.${20 + number}`,
      isUp: true,
    });
  }
  return cluster;
}
