# Import id: <volume_type_id>/<project_id>
# Runs as: admin

resource "openstack_identity_project_v3" "databases" {
  name = "databases"
}

resource "openstack_blockstorage_volume_type_v3" "nvme" {
  name      = "nvme"
  is_public = false
}

resource "openstack_blockstorage_volume_type_access_v3" "databases" {
  volume_type_id = openstack_blockstorage_volume_type_v3.nvme.id
  project_id     = openstack_identity_project_v3.databases.id
}
