import { under } from "./under.ts";

export const vpn = {
  openstack_vpnaas_site_connection_v2: under("network/vpn/ipsec-site-connections"),
  openstack_vpnaas_service_v2: under("network/vpn/vpnservices"),
  openstack_vpnaas_endpoint_group_v2: under("network/vpn/endpoint-groups"),
  openstack_vpnaas_ike_policy_v2: under("network/vpn/ikepolicies"),
  openstack_vpnaas_ipsec_policy_v2: under("network/vpn/ipsecpolicies"),
};
