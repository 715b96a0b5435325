data "openstack_dns_zone_v2" "main" {
  name = "example.com."
}

data "openstack_dns_zone_share_v2" "team" {
  zone_id           = data.openstack_dns_zone_v2.main.id
  target_project_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}

output "share_id" {
  value = data.openstack_dns_zone_share_v2.team.share_id
}
