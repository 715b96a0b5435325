data "openstack_dns_zone_v2" "main" {
  name = "example.com."
}

output "zone_id" {
  value = data.openstack_dns_zone_v2.main.id
}
