data "openstack_blockstorage_volume_v3" "archive" {
  name = "archive"
}

output "size_gb" {
  value = data.openstack_blockstorage_volume_v3.archive.size
}
