# Import id: <subnet_id>-route-<destination_cidr>-<next_hop>

data "openstack_networking_subnet_v2" "storage" {
  name = "storage-v4"
}

resource "openstack_networking_subnet_route_v2" "backup" {
  subnet_id        = data.openstack_networking_subnet_v2.storage.id
  destination_cidr = "192.168.40.0/24"
  next_hop         = "10.1.0.254"
}
