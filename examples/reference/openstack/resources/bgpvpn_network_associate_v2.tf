# Import id: <bgpvpn_id>/<association_id>
# Runs as: admin

resource "openstack_bgpvpn_v2" "datacentres" {
  type          = "l2"
  route_targets = ["64512:101"]
}

resource "openstack_networking_network_v2" "stretched" {
  name = "stretched"
}

resource "openstack_bgpvpn_network_associate_v2" "stretched" {
  bgpvpn_id  = openstack_bgpvpn_v2.datacentres.id
  network_id = openstack_networking_network_v2.stretched.id
}
