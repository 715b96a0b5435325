import { computeListings } from "./compute.ts";
import { containerListings } from "./containers.ts";
import { dnsListings } from "./dns.ts";
import { firewallListings } from "./firewalls.ts";
import type { Listing } from "./listing.ts";
import { loadBalancerListings } from "./load-balancers.ts";
import { networkListings, routerListings } from "./networks.ts";
import { portListings } from "./ports.ts";
import { securityGroupListings } from "./security-groups.ts";
import { volumeListings } from "./volumes.ts";

/** By the name of their file in a configuration, and in the order in which they are written. */
export const LISTINGS: Readonly<Record<string, readonly Listing[]>> = {
  networking: [...networkListings, ...routerListings, ...portListings],
  "security-groups": securityGroupListings,
  compute: computeListings,
  volumes: volumeListings,
  "load-balancers": loadBalancerListings,
  firewalls: firewallListings,
  dns: dnsListings,
  containers: containerListings,
};
