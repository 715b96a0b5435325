data "nutanix_images_v2" "disks" {
  filter   = "startswith(name, 'tiny')"
  order_by = "name"
}
