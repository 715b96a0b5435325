data "openstack_compute_availability_zones_v2" "available" {}

output "zones" {
  value = data.openstack_compute_availability_zones_v2.available.names
}
