# Import id: <container_name>/<name>

resource "openstack_objectstorage_container_v1" "site" {
  name           = "site"
  container_read = ".r:*"
}

resource "openstack_objectstorage_object_v1" "index" {
  container_name = openstack_objectstorage_container_v1.site.name
  name           = "docs/index.html"
  content_type   = "text/html"
  content        = "<h1>Hello</h1>"
}
