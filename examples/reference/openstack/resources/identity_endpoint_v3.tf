# Runs as: admin

resource "openstack_identity_service_v3" "metrics" {
  name = "gnocchi"
  type = "metric"
}

resource "openstack_identity_endpoint_v3" "public" {
  service_id      = openstack_identity_service_v3.metrics.id
  endpoint_region = "RegionOne"
  url             = "https://metrics.example.com"
}
