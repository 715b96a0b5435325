# Import id: none

resource "openstack_objectstorage_container_v1" "reports" {
  name = "reports"

  metadata = {
    Temp-URL-Key = sensitive("replace-with-a-long-random-text")
  }
}

resource "openstack_objectstorage_tempurl_v1" "upload" {
  container  = openstack_objectstorage_container_v1.reports.name
  object     = "latest.pdf"
  method     = "put"
  digest     = "sha256"
  ttl        = 3600
  regenerate = true
}
