data "openstack_networking_port_v2" "ingress" {
  name = "ingress"
}

resource "openstack_networking_floatingip_v2" "ingress" {
  pool = "public"
}

# A router must join the port's subnet to the external network.
resource "openstack_networking_floatingip_associate_v2" "ingress" {
  floating_ip = openstack_networking_floatingip_v2.ingress.address
  port_id     = data.openstack_networking_port_v2.ingress.id
}
