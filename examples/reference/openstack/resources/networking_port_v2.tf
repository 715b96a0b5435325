data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

resource "openstack_networking_port_v2" "proxy" {
  name       = "proxy"
  network_id = data.openstack_networking_subnet_v2.private.network_id

  fixed_ip {
    subnet_id  = data.openstack_networking_subnet_v2.private.id
    ip_address = "10.0.0.10"
  }

  # A virtual address that the server may take over.
  allowed_address_pairs {
    ip_address = "10.0.0.20"
  }
}
