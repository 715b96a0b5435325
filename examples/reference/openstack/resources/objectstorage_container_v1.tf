# Import id: <name>

resource "openstack_objectstorage_container_v1" "backups" {
  name       = "backups"
  versioning = true

  metadata = {
    team = "web"
  }
}
