data "nutanix_images_v2" "named_tiny" {
  filter = "name eq 'tiny'"
}

data "nutanix_image_v2" "by_id" {
  ext_id = data.nutanix_images_v2.named_tiny.images[0].ext_id
}
