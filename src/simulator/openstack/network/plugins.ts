// Neutron's service plugins. Each keeps its own state, and learns of the core's deletions through its collections.
import { bgpPeers } from "./bgp/peer.ts";
import { bgpSpeakers } from "./bgp/speaker.ts";
import { networkAssociations, portAssociations, routerAssociations } from "./bgpvpn/association.ts";
import { bgpVpns } from "./bgpvpn/vpn.ts";
import type { Resource } from "./kind.ts";
import { tapMirrors } from "./tap-mirror.ts";
import { siteConnections } from "./vpn/connection.ts";
import { endpointGroups } from "./vpn/endpoint-group.ts";
import { ikePolicies, ipsecPolicies } from "./vpn/policy.ts";
import { vpnServices } from "./vpn/service.ts";

export const pluginKinds: readonly Resource[] = [
  ikePolicies,
  ipsecPolicies,
  endpointGroups,
  vpnServices,
  siteConnections,
  bgpPeers,
  bgpSpeakers,
  networkAssociations,
  routerAssociations,
  portAssociations,
  bgpVpns,
  tapMirrors,
];

export const PLUGIN_EXTENSIONS: readonly string[] = [
  "bgp",
  "bgp_4byte_asn",
  "bgpvpn",
  "bgpvpn-routes-control",
  "bgpvpn-vni",
  "tap-mirror",
  "vpn-endpoint-groups",
  "vpnaas",
];
