data "openstack_identity_auth_scope_v3" "current" {
  name = "current"
}

data "openstack_compute_quotaset_v2" "own" {
  project_id = data.openstack_identity_auth_scope_v3.current.project_id
}

output "cores" {
  value = data.openstack_compute_quotaset_v2.own.cores
}
