# Import id: <project_id>/<region>
# Runs as: admin

resource "openstack_blockstorage_quotaset_v3" "team" {
  project_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
  volumes    = 50
  gigabytes  = 2000

  # A key is volumes_, snapshots_ or gigabytes_, and then a volume type's name.
  volume_type_quota = {
    gigabytes___DEFAULT__ = 500
  }
}
