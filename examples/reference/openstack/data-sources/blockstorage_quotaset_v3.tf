data "openstack_identity_auth_scope_v3" "current" {
  name = "current"
}

data "openstack_blockstorage_quotaset_v3" "own" {
  project_id = data.openstack_identity_auth_scope_v3.current.project_id
}

output "gigabytes" {
  value = data.openstack_blockstorage_quotaset_v3.own.gigabytes
}
