data "openstack_dns_zone_v2" "main" {
  name = "example.com."
}

data "openstack_dns_recordset_v2" "name_servers" {
  zone_id = data.openstack_dns_zone_v2.main.id
  name    = "example.com."
  type    = "NS"
}

output "name_servers" {
  value = data.openstack_dns_recordset_v2.name_servers.records
}
