data "openstack_blockstorage_snapshot_v3" "nightly" {
  name        = "nightly"
  status      = "available"
  most_recent = true
}

output "snapshot_id" {
  value = data.openstack_blockstorage_snapshot_v3.nightly.id
}
