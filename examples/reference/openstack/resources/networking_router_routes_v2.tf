# Import id: <router_id>

resource "openstack_networking_network_v2" "transit" {
  name = "transit"
}

resource "openstack_networking_subnet_v2" "transit" {
  network_id = openstack_networking_network_v2.transit.id
  cidr       = "10.21.0.0/24"
}

resource "openstack_networking_router_v2" "transit" {
  name = "transit"
}

resource "openstack_networking_router_interface_v2" "transit" {
  router_id = openstack_networking_router_v2.transit.id
  subnet_id = openstack_networking_subnet_v2.transit.id
}

resource "openstack_networking_router_routes_v2" "branches" {
  # Naming the interface's router makes the routes wait for the interface.
  router_id = openstack_networking_router_interface_v2.transit.router_id

  routes {
    destination_cidr = "192.168.20.0/24"
    next_hop         = "10.21.0.20"
  }

  routes {
    destination_cidr = "192.168.30.0/24"
    next_hop         = "10.21.0.30"
  }
}
