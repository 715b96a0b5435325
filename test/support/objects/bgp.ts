import { under } from "./under.ts";

const association = (member: string) => ({
  path: ({ id }) => `network/bgpvpn/bgpvpns/${id.replace("/", `/${member}_associations/`)}`,
});

export const bgp = {
  openstack_networking_bgp_speaker_v2: under("network/bgp-speakers"),
  openstack_networking_bgp_peer_v2: under("network/bgp-peers"),
  openstack_bgpvpn_network_associate_v2: association("network"),
  openstack_bgpvpn_router_associate_v2: association("router"),
  openstack_bgpvpn_port_associate_v2: association("port"),
  openstack_bgpvpn_v2: under("network/bgpvpn/bgpvpns"),
};
