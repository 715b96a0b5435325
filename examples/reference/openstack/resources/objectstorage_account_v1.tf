# Import id: <project_id>

resource "openstack_objectstorage_account_v1" "own" {
  metadata = {
    cost-centre = "web"
  }
}
