import type { Router } from "../api/router.ts";
import type { Prism } from "../prism.ts";
import type { Cluster } from "../rows.ts";

export const NETWORKING: readonly ((api: Router, prism: Prism) => void)[] = [];

export function seedNetworking({ networking }: Prism, cluster: Cluster): void {
  for (const [name, vlanId, prefix] of [
    ["primary", 0, "10.10"],
    ["external", 100, "198.18"],
  ] as const) {
    networking.subnets.insert({
      name,
      type: "VLAN",
      clusterId: cluster.id,
      vlanId,
      isExternal: name === "external",
      ipam: {
        network: `${prefix}.32.0`,
        prefixLength: 20,
        gateway: `${prefix}.32.1`,
        pools: [{ first: `${prefix}.32.10`, last: `${prefix}.47.250` }],
      },
      leases: new Map(),
    });
  }
}
