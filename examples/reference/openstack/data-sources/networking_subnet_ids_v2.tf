data "openstack_networking_subnet_ids_v2" "production" {
  tags       = ["production"]
  ip_version = 4
}

output "subnet_ids" {
  value = data.openstack_networking_subnet_ids_v2.production.ids
}
