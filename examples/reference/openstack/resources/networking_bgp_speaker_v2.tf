# Runs as: admin

data "openstack_networking_network_v2" "public" {
  name = "public"
}

resource "openstack_networking_bgp_peer_v2" "core" {
  peer_ip   = "192.0.2.2"
  remote_as = 64500
}

resource "openstack_networking_bgp_speaker_v2" "cloud" {
  name     = "cloud"
  local_as = 64512
  networks = [data.openstack_networking_network_v2.public.id]
  peers    = [openstack_networking_bgp_peer_v2.core.id]
}
