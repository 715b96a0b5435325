# Import id: <bgpvpn_id>/<association_id>
# Runs as: admin

resource "openstack_bgpvpn_v2" "branches" {
  route_targets = ["64512:102"]
}

resource "openstack_networking_router_v2" "branches" {
  name = "branches"
}

resource "openstack_bgpvpn_router_associate_v2" "branches" {
  bgpvpn_id              = openstack_bgpvpn_v2.branches.id
  router_id              = openstack_networking_router_v2.branches.id
  advertise_extra_routes = false
}
