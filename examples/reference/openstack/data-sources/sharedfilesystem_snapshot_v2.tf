data "openstack_sharedfilesystem_snapshot_v2" "nightly" {
  name   = "media-nightly"
  status = "available"
}

output "snapshot_id" {
  value = data.openstack_sharedfilesystem_snapshot_v2.nightly.id
}
