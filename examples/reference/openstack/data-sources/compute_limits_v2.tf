data "openstack_identity_auth_scope_v3" "current" {
  name = "current"
}

data "openstack_compute_limits_v2" "own" {
  project_id = data.openstack_identity_auth_scope_v3.current.project_id
}

output "free_cores" {
  value = data.openstack_compute_limits_v2.own.max_total_cores - data.openstack_compute_limits_v2.own.total_cores_used
}
