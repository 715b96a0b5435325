resource "openstack_dns_zone_v2" "main" {
  name  = "example.com."
  email = "hostmaster@example.com"
}

resource "openstack_dns_zone_share_v2" "team" {
  zone_id           = openstack_dns_zone_v2.main.id
  target_project_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}

resource "openstack_dns_zone_v2" "offered" {
  name  = "offered.example."
  email = "hostmaster@offered.example"
}

resource "openstack_dns_transfer_request_v2" "offered" {
  zone_id = openstack_dns_zone_v2.offered.id
}

output "transfer_request_id" {
  value = openstack_dns_transfer_request_v2.offered.id
}

output "transfer_key" {
  value = openstack_dns_transfer_request_v2.offered.key
}
