# Import id: <qos_id>/<volume_type_id>
# Runs as: admin

resource "openstack_blockstorage_qos_v3" "economy" {
  name  = "economy"
  specs = { total_iops_sec = "500" }
}

resource "openstack_blockstorage_volume_type_v3" "economy" {
  name      = "economy"
  is_public = true
}

resource "openstack_blockstorage_qos_association_v3" "economy" {
  qos_id         = openstack_blockstorage_qos_v3.economy.id
  volume_type_id = openstack_blockstorage_volume_type_v3.economy.id
}
