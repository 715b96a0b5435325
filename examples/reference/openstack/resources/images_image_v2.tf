resource "openstack_images_image_v2" "appliance" {
  name             = "appliance"
  local_file_path  = pathexpand("~/images/appliance.raw")
  container_format = "bare"
  disk_format      = "raw"
  min_disk_gb      = 10
  properties       = { hw_disk_bus = "virtio" }
}
