resource "openstack_dns_zone_v2" "brand" {
  name  = "brand.example."
  email = "hostmaster@brand.example"
}

# The other project needs this request's id and key.
resource "openstack_dns_transfer_request_v2" "brand" {
  zone_id           = openstack_dns_zone_v2.brand.id
  target_project_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
  description       = "For marketing"
}
