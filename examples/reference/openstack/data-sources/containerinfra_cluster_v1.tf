data "openstack_containerinfra_cluster_v1" "platform" {
  name = "platform"
}

output "api_address" {
  value = data.openstack_containerinfra_cluster_v1.platform.api_address
}
