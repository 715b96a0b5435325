# Import id: <floatingip_id>/<id>

data "openstack_networking_network_v2" "private" {
  name = "private"
}

resource "openstack_networking_port_v2" "git" {
  network_id = data.openstack_networking_network_v2.private.id
}

resource "openstack_networking_floatingip_v2" "shared" {
  pool = "public"
}

resource "openstack_networking_portforwarding_v2" "git" {
  floatingip_id       = openstack_networking_floatingip_v2.shared.id
  protocol            = "tcp"
  external_port       = 2222
  internal_port_id    = openstack_networking_port_v2.git.id
  internal_ip_address = openstack_networking_port_v2.git.all_fixed_ips[0]
  internal_port       = 22
}
