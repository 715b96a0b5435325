data "nutanix_image" "by_name" {
  image_name = "tiny"
}
