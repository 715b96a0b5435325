import { type Fields, type Kind, neutronMarker } from "../client/index.ts";
import { ruleKey } from "./rule-key.ts";

// Only the fields that code reads are typed. Any but the id may be missing: policy and extensions decide.

export interface NeutronObject {
  readonly id: string;
  readonly name?: string;
  readonly description?: string;
  readonly status?: string;
  readonly tenant_id?: string;
  readonly tags?: readonly string[];
  readonly revision_number?: number;
}

export interface Segment {
  readonly "provider:network_type"?: string | null;
  readonly "provider:physical_network"?: string | null;
  readonly "provider:segmentation_id"?: number | null;
}

export interface Network extends NeutronObject, Segment {
  readonly segments?: readonly Segment[];
  readonly subnets?: readonly string[];
}

export interface Subnet extends NeutronObject {
  readonly network_id?: string;
  readonly cidr?: string;
  readonly gateway_ip?: string | null;
  readonly dns_publish_fixed_ip?: boolean;
  readonly allocation_pools?: readonly { readonly start: string; readonly end: string }[];
  readonly host_routes?: readonly Route[];
}

export interface FixedIp {
  readonly subnet_id: string;
  readonly ip_address: string;
}

export interface Port extends NeutronObject {
  readonly network_id: string;
  readonly created_at?: string;
  readonly mac_address?: string;
  readonly device_id?: string;
  readonly device_owner?: string;
  readonly fixed_ips?: readonly FixedIp[];
  readonly security_groups?: readonly string[];
  readonly port_security_enabled?: boolean;
  readonly allowed_address_pairs?: readonly { readonly ip_address: string; readonly mac_address?: string }[];
  readonly dns_assignment?: readonly Readonly<Record<string, unknown>>[];
  readonly "binding:host_id"?: string;
  readonly "binding:profile"?: Readonly<Record<string, unknown>> | null;
  readonly "binding:vif_details"?: Readonly<Record<string, unknown>> | null;
  readonly "binding:vif_type"?: string;
  readonly "binding:vnic_type"?: string;
}

export interface Route {
  readonly destination: string;
  readonly nexthop: string;
}

export interface Router extends NeutronObject {
  readonly routes?: readonly Route[];
  readonly external_gateway_info?: {
    readonly network_id?: string;
    readonly enable_snat?: boolean;
    readonly qos_policy_id?: string | null;
    readonly external_fixed_ips?: readonly FixedIp[];
  } | null;
}

export interface SecurityGroupRule extends NeutronObject {
  readonly security_group_id?: string;
  readonly direction?: string;
  readonly ethertype?: string;
  readonly protocol?: string | null;
  readonly port_range_min?: number | null;
  readonly port_range_max?: number | null;
  readonly remote_ip_prefix?: string | null;
  readonly remote_group_id?: string | null;
  readonly remote_address_group_id?: string | null;
}

export interface SecurityGroup extends NeutronObject {
  readonly security_group_rules?: readonly SecurityGroupRule[];
}

export interface FloatingIp extends NeutronObject {
  readonly floating_ip_address: string;
  readonly floating_network_id: string;
  readonly port_id?: string | null;
  readonly dns_name?: string;
  readonly fixed_ip_address?: string | null;
  readonly port_forwardings?: readonly unknown[];
}

export interface PortForwarding extends NeutronObject {
  readonly protocol?: string;
  readonly external_port?: number | null;
  readonly internal_port_id?: string;
  readonly internal_ip_address?: string;
}

export interface RbacPolicy extends NeutronObject {
  readonly object_type?: string;
  readonly object_id?: string;
  readonly target_tenant?: string;
}

/** A segment as an object of its own. */
export interface NetworkSegment extends NeutronObject {
  readonly segmentation_id?: number | null;
  readonly created_at?: string;
  readonly updated_at?: string;
}

export interface SubnetPool extends NeutronObject {
  readonly prefixes?: readonly string[];
  readonly shared?: boolean;
  readonly default_quota?: number | null;
  // Neutron gives these three as texts.
  readonly default_prefixlen?: string | number;
  readonly min_prefixlen?: string | number;
  readonly max_prefixlen?: string | number;
}

export interface AddressGroup extends NeutronObject {
  readonly addresses?: readonly string[];
}

export interface SubPort {
  readonly port_id: string;
  readonly segmentation_type: string;
  readonly segmentation_id: number;
}

export interface Trunk extends NeutronObject {
  readonly port_id?: string;
  readonly admin_state_up?: boolean;
  readonly sub_ports?: readonly SubPort[];
}

function collection<T>(singular: string, noun = singular.replaceAll("_", " ")): Kind<T> {
  const plural = `${singular}s`;
  const path = [plural.replaceAll("_", "-")];
  const proof = { ...neutronMarker, isUpdateWhole: true } as const;
  return { service: "network", noun, singular, plural, path, proof, listed: { filters: ["id"] } };
}

export const networks: Kind<Network> = collection("network");
export const subnets: Kind<Subnet> = collection("subnet");
export const ports: Kind<Port> = { ...collection<Port>("port"), listed: { filters: ["id", "device_id"] } };
export const routers: Kind<Router> = collection("router");
export const securityGroups: Kind<SecurityGroup> = collection("security_group");
export const securityGroupRules: Kind<SecurityGroupRule> = {
  ...collection<SecurityGroupRule>("security_group_rule"),
  // A rule's description cannot be edited, so it can carry no marker.
  proof: ruleKey((cloud, query) => cloud.list(securityGroupRules, { query })),
};
export const floatingIps: Kind<FloatingIp> = collection("floatingip", "floating IP");
export const networkSegments: Kind<NetworkSegment> = collection("segment");
export const trunks: Kind<Trunk> = collection("trunk");
export const addressGroups: Kind<AddressGroup> = collection("address_group");
// The reply to an update differs from a read.
export const subnetPools: Kind<SubnetPool> = {
  ...collection<SubnetPool>("subnetpool", "subnet pool"),
  proof: neutronMarker,
};
// It has no description, and nothing about it is unique.
export const addressScopes: Kind<NeutronObject> = {
  ...collection<NeutronObject>("address_scope"),
  proof: { by: "nothing" },
};
// Neutron does not page this list, so a refresh is not served from it.
export const rbacPolicies: Kind<RbacPolicy> = {
  service: "network",
  noun: "RBAC policy",
  path: ["rbac-policies"],
  singular: "rbac_policy",
  plural: "rbac_policies",
};
export const quotas: Kind<Fields> = {
  service: "network",
  noun: "quota",
  path: ["quotas"],
  singular: "quota",
  plural: "quotas",
};
