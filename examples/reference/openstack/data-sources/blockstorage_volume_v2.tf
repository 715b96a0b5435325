data "openstack_blockstorage_volume_v2" "archive" {
  name = "archive"
}

output "size_gb" {
  value = data.openstack_blockstorage_volume_v2.archive.size
}
