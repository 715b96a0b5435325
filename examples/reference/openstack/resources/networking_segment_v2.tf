# Runs as: admin

resource "openstack_networking_network_v2" "routed" {
  name = "routed"
}

resource "openstack_networking_segment_v2" "rack_2" {
  name             = "rack-2"
  network_id       = openstack_networking_network_v2.routed.id
  network_type     = "flat"
  physical_network = "rack-2"
}

resource "openstack_networking_subnet_v2" "rack_2" {
  network_id = openstack_networking_network_v2.routed.id
  segment_id = openstack_networking_segment_v2.rack_2.id
  cidr       = "10.20.2.0/24"
}
