data "openstack_compute_servergroup_v2" "bastions" {
  name = "bastions"
}

output "server_ids" {
  value = data.openstack_compute_servergroup_v2.bastions.members
}
