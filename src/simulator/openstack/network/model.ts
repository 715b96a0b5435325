/** Neutron's stored objects. Their fields are those of the wire, less what is worked out on reading. */
import type { IpVersion } from "../../core/ip.ts";

export type Standard = Readonly<{
  id: string;
  project_id: string;
  description: string | null;
  tags: readonly string[];
  created_at: string;
  updated_at: string;
  revision_number: number;
}>;

export type Stored<Fields> = Standard & Readonly<Fields>;

export type Route = Readonly<{ destination: string; nexthop: string }>;
export type FixedIp = Readonly<{ subnet_id: string; ip_address: string }>;
export type AllocationPool = Readonly<{ start: string; end: string }>;
export type DhcpOption = Readonly<{ opt_name: string; opt_value: string; ip_version: IpVersion }>;

export type Network = Stored<{
  name: string;
  admin_state_up: boolean;
  status: string;
  mtu: number;
  /** Whether an RBAC policy shares it with every project. */
  shared: boolean;
  "router:external": boolean;
  is_default: boolean;
  port_security_enabled: boolean;
  qos_policy_id: string | null;
  dns_domain: string;
  vlan_transparent: boolean;
  availability_zone_hints: readonly string[];
}>;

export type Segment = Stored<{
  name: string | null;
  network_id: string;
  network_type: string;
  physical_network: string | null;
  segmentation_id: number | null;
}>;

export type Subnet = Stored<{
  name: string;
  network_id: string;
  ip_version: IpVersion;
  cidr: string;
  gateway_ip: string | null;
  allocation_pools: readonly AllocationPool[];
  enable_dhcp: boolean;
  dns_nameservers: readonly string[];
  host_routes: readonly Route[];
  ipv6_ra_mode: string | null;
  ipv6_address_mode: string | null;
  subnetpool_id: string | null;
  segment_id: string | null;
  service_types: readonly string[];
  dns_publish_fixed_ip: boolean;
}>;

export type SubnetPool = Stored<{
  name: string;
  prefixes: readonly string[];
  ip_version: IpVersion;
  default_prefixlen: number;
  min_prefixlen: number;
  max_prefixlen: number;
  default_quota: number | null;
  address_scope_id: string | null;
  is_default: boolean;
}>;

export type AddressScope = Stored<{ name: string; ip_version: IpVersion }>;

export type Port = Stored<{
  name: string;
  network_id: string;
  admin_state_up: boolean;
  mac_address: string;
  fixed_ips: readonly FixedIp[];
  ip_allocation: string;
  device_id: string;
  device_owner: string;
  port_security_enabled: boolean;
  security_groups: readonly string[];
  allowed_address_pairs: readonly Readonly<{ ip_address: string; mac_address: string }>[];
  extra_dhcp_opts: readonly DhcpOption[];
  qos_policy_id: string | null;
  dns_name: string;
  dns_domain: string;
  "binding:host_id": string;
  "binding:vnic_type": string;
  "binding:profile": object;
}>;

export type Router = Stored<{
  name: string;
  admin_state_up: boolean;
  status: string;
  distributed: boolean;
  ha: boolean;
  flavor_id: null;
  availability_zone_hints: readonly string[];
  routes: readonly Route[];
  /** The gateway's network and addresses are those of its port. */
  external_gateway_info: Readonly<{ port: Port; enable_snat: boolean; qos_policy_id: string | null }> | null;
}>;

export type FloatingIp = Stored<{
  floating_network_id: string;
  floating_ip_address: string;
  status: string;
  port_id: string | null;
  fixed_ip_address: string | null;
  router_id: string | null;
  qos_policy_id: string | null;
  dns_name: string;
  dns_domain: string;
}>;

export type SecurityGroup = Stored<{ name: string; stateful: boolean }>;

export type SecurityGroupRule = Stored<{
  security_group_id: string;
  direction: string;
  ethertype: string;
  protocol: string | null;
  port_range_min: number | null;
  port_range_max: number | null;
  remote_ip_prefix: string | null;
  remote_group_id: string | null;
  remote_address_group_id: string | null;
  belongs_to_default_sg: boolean;
}>;

export type AddressGroup = Stored<{ name: string; addresses: readonly string[] }>;
export type QosPolicy = Stored<{ name: string; is_default: boolean }>;

export type QosRule = Stored<{
  qos_policy_id: string;
  direction?: string;
  max_kbps?: number;
  max_burst_kbps?: number;
  min_kbps?: number;
  dscp_mark?: number;
}>;
export type QosRuleType = "bandwidth_limit" | "dscp_marking" | "minimum_bandwidth";

export type RbacAction = "access_as_shared" | "access_as_external";
export type RbacPolicy = Stored<{ object_type: string; object_id: string; action: RbacAction; target_tenant: string }>;

export type SubPort = Readonly<{ port_id: string; segmentation_type: string; segmentation_id: number }>;
export type Trunk = Stored<{
  name: string;
  port_id: string;
  admin_state_up: boolean;
  status: string;
  sub_ports: readonly SubPort[];
}>;

export type PortForwarding = Stored<{
  floatingip_id: string;
  protocol: string;
  external_port: number;
  internal_port: number;
  internal_port_id: string;
  internal_ip_address: string;
}>;

export const DEVICE_OWNER: Readonly<Record<"routerInterface" | "routerGateway" | "floatingIp", string>> = {
  routerInterface: "network:router_interface",
  routerGateway: "network:router_gateway",
  floatingIp: "network:floatingip",
};
