import type { Router } from "../api/router.ts";
import type { Prism } from "../prism.ts";
import type { Cluster } from "../rows.ts";
import { serveFloatingIps } from "./floating-ips.ts";
import { BODIES } from "./shapes.ts";
import { createSubnet, serveSubnets } from "./subnets.ts";
import { serveVpcs } from "./vpcs.ts";

export const NETWORKING: readonly ((api: Router, prism: Prism) => void)[] = [serveSubnets, serveVpcs, serveFloatingIps];

export function seedNetworking(prism: Prism, cluster: Cluster): void {
  for (const [name, networkId, prefix] of [
    ["primary", 0, "10.10"],
    ["external", 100, "198.18"],
  ] as const) {
    const at = (rest: string) => ({ value: `${prefix}.${rest}` });
    const ipv4 = {
      ipSubnet: { ip: at("32.0"), prefixLength: 20 },
      defaultGatewayIp: at("32.1"),
      poolList: [{ startIp: at("32.10"), endIp: at("47.250") }],
    };
    const vlan = { subnetType: "VLAN", networkId, clusterReference: cluster.id };
    createSubnet(prism, BODIES.subnet.parse({ ...vlan, name, isExternal: name === "external", ipConfig: [{ ipv4 }] }));
  }
}
