data "openstack_identity_auth_scope_v3" "current" {
  name = "current"
}

data "openstack_compute_limits_v2" "own" {
  project_id = data.openstack_identity_auth_scope_v3.current.project_id
}

output "core_quota" {
  value = data.openstack_compute_limits_v2.own.max_total_cores
}
