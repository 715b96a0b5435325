resource "openstack_blockstorage_volume_v1" "records" {
  name = "records"
  size = 20
}
