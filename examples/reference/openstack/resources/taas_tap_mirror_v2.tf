data "openstack_networking_port_v2" "ingress" {
  name = "ingress"
}

resource "openstack_taas_tap_mirror_v2" "ingress" {
  name        = "ingress"
  port_id     = data.openstack_networking_port_v2.ingress.id
  mirror_type = "erspanv1"
  remote_ip   = "192.0.2.50"

  directions {
    in  = 101
    out = 102
  }
}
