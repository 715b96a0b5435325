data "openstack_identity_auth_scope_v3" "current" {
  name = "current"
}

data "openstack_networking_quota_v2" "own" {
  project_id = data.openstack_identity_auth_scope_v3.current.project_id
}

output "floating_ips" {
  value = data.openstack_networking_quota_v2.own.floatingip
}
