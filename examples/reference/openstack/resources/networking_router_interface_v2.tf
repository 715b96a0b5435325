data "openstack_networking_subnet_v2" "storage" {
  name = "storage-v4"
}

resource "openstack_networking_router_v2" "internal" {
  name = "internal"
}

resource "openstack_networking_router_interface_v2" "storage" {
  router_id = openstack_networking_router_v2.internal.id
  subnet_id = data.openstack_networking_subnet_v2.storage.id
}
