data "openstack_networking_network_v2" "external" {
  name     = var.external_network
  external = true
}

resource "openstack_networking_network_v2" "main" {
  name = var.name
}

resource "openstack_networking_subnet_v2" "main" {
  name       = var.name
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.44.0.0/24"
}

resource "openstack_networking_router_v2" "main" {
  name                = var.name
  external_network_id = data.openstack_networking_network_v2.external.id
}

resource "openstack_networking_router_interface_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.main.id
}
