resource "openstack_blockstorage_volume_v3" "uploads" {
  name = "uploads"
  size = 20

  # Lets the volume grow while it is attached.
  enable_online_resize = true
}
