data "openstack_networking_network_v2" "private" {
  name = "private"
}

data "openstack_networking_network_v2" "storage" {
  name = "storage"
}

resource "openstack_networking_port_v2" "parent" {
  network_id = data.openstack_networking_network_v2.private.id
}

resource "openstack_networking_port_v2" "storage" {
  network_id = data.openstack_networking_network_v2.storage.id

  # The trunk must let go of this port before it is deleted.
  lifecycle {
    create_before_destroy = true
  }
}

# Give the server this trunk's port_id, so that the trunk is made first.
resource "openstack_networking_trunk_v2" "worker" {
  name    = "worker"
  port_id = openstack_networking_port_v2.parent.id

  sub_port {
    port_id           = openstack_networking_port_v2.storage.id
    segmentation_type = "vlan"
    segmentation_id   = 100
  }
}
