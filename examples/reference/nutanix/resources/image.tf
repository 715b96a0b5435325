resource "nutanix_image" "installer" {
  name       = "installer"
  source_uri = "https://images.example/installer.iso"
}
