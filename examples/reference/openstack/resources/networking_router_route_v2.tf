# Import id: <router_id>-route-<destination_cidr>-<next_hop>

data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

resource "openstack_networking_router_route_v2" "office" {
  router_id        = data.openstack_networking_router_v2.gateway.id
  destination_cidr = "192.168.10.0/24"
  next_hop         = "10.0.0.2"
}
