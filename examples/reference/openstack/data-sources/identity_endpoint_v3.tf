# Runs as: admin

data "openstack_identity_endpoint_v3" "glance" {
  service_type    = "image"
  endpoint_region = "RegionOne"
  interface       = "internal"
}

output "url" {
  value = data.openstack_identity_endpoint_v3.glance.url
}
