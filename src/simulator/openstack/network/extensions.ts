import { ok, type Routes } from "../api/call.ts";
import { notFound } from "../api/errors.ts";
import { PLUGIN_EXTENSIONS } from "./plugins.ts";

/** The aliases of the Neutron extensions that the simulator serves. */
export const EXTENSIONS: readonly string[] = [
  "address-group",
  "address-scope",
  "allowed-address-pairs",
  "availability_zone",
  "binding",
  "default-subnetpools",
  "dns-domain-ports",
  "dns-integration",
  "dvr",
  "expose-port-forwarding-in-fip",
  "ext-gw-mode",
  "external-net",
  "extra_dhcp_opt",
  "extraroute",
  "extraroute-atomic",
  "fip-port-details",
  "floating-ip-port-forwarding",
  "floating-ip-port-forwarding-description",
  "fwaas_v2",
  "ip_allocation",
  "l3-flavors",
  "l3-ha",
  "multi-provider",
  "net-mtu",
  "net-mtu-writable",
  "network_availability_zone",
  "pagination",
  "port-security",
  "project-id",
  "provider",
  "qos",
  "qos-bw-limit-direction",
  "qos-bw-minimum-ingress",
  "qos-default",
  "qos-fip",
  "qos-gateway-ip",
  "quota_details",
  "quotas",
  "rbac-policies",
  "revision-if-match",
  "router",
  "router_availability_zone",
  "security-group",
  "security-groups-normalized-cidr",
  "security-groups-remote-address-group",
  "segment",
  "sorting",
  "standard-attr-description",
  "standard-attr-revisions",
  "standard-attr-tag",
  "standard-attr-timestamp",
  "stateful-security-group",
  "subnet-dns-publish-fixed-ip",
  "subnet-service-types",
  "subnet_allocation",
  "subnetpool-prefix-ops",
  "trunk",
  "trunk-details",
  "vlan-transparent",
  ...PLUGIN_EXTENSIONS,
];

/** Served only on request: FWaaS v1 and LBaaS v1. */
export const RETIRED_EXTENSIONS: readonly string[] = ["fwaas", "fwaasrouterinsertion", "lbaas"];

export function extensionRoutes(enabled: ReadonlySet<string>): Routes {
  const view = (alias: string): object => ({
    alias,
    name: alias,
    description: `The ${alias} extension`,
    updated: "2025-04-02T10:00:00-00:00",
    links: [],
  });
  return {
    "GET /extensions": () => ok({ extensions: [...enabled].map(view) }),
    "GET /extensions/:alias": ({ param }) => {
      if (!enabled.has(param("alias"))) throw notFound(`Extension with alias ${param("alias")} does not exist`);
      return ok({ extension: view(param("alias")) });
    },
  };
}
