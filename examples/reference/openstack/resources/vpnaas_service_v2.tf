data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

resource "openstack_vpnaas_service_v2" "gateway" {
  name      = "gateway"
  router_id = data.openstack_networking_router_v2.gateway.id
}

output "tunnel_address" {
  value = openstack_vpnaas_service_v2.gateway.external_v4_ip
}
