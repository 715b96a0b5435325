data "openstack_compute_flavor_v2" "medium" {
  vcpus = 2
  ram   = 4096
}

output "flavor_name" {
  value = data.openstack_compute_flavor_v2.medium.name
}
