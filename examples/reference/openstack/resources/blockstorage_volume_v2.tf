resource "openstack_blockstorage_volume_v2" "records" {
  name = "records"
  size = 20
}
