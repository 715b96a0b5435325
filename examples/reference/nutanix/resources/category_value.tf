# Import id: <name>/<value>
resource "nutanix_category_key" "backup" {
  name = "Backup"
}

resource "nutanix_category_value" "nightly" {
  name  = nutanix_category_key.backup.name
  value = "nightly"
}
