data "openstack_networking_port_ids_v2" "production" {
  tags = ["production"]
}

output "port_ids" {
  value = data.openstack_networking_port_ids_v2.production.ids
}
