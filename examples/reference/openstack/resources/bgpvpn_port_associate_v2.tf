# Import id: <bgpvpn_id>/<association_id>
# Runs as: admin

resource "openstack_bgpvpn_v2" "partners" {
  route_targets = ["64512:103"]
}

resource "openstack_networking_network_v2" "partners" {
  name = "partners"
}

resource "openstack_networking_port_v2" "appliance" {
  network_id = openstack_networking_network_v2.partners.id
}

resource "openstack_bgpvpn_port_associate_v2" "appliance" {
  bgpvpn_id = openstack_bgpvpn_v2.partners.id
  port_id   = openstack_networking_port_v2.appliance.id

  routes {
    type       = "prefix"
    prefix     = "10.64.0.0/16"
    local_pref = 200
  }
}
