data "openstack_blockstorage_availability_zones_v3" "available" {}

output "zones" {
  value = data.openstack_blockstorage_availability_zones_v3.available.names
}
