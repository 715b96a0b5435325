data "openstack_networking_subnetpool_v2" "campus" {
  name = "campus-v4"
}

output "prefixes" {
  value = data.openstack_networking_subnetpool_v2.campus.prefixes
}
