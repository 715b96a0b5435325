data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

output "external_network_id" {
  value = data.openstack_networking_router_v2.gateway.external_network_id
}
