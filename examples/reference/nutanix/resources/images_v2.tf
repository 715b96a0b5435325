resource "nutanix_images_v2" "base" {
  name = "base"
  type = "DISK_IMAGE"

  source {
    url_source {
      url = "https://images.example/base.qcow2"
    }
  }
}
