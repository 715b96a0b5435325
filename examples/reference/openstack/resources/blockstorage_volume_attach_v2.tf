# Import id: <volume_id>/<attachment_id>

resource "openstack_blockstorage_volume_v2" "backups" {
  name = "backups"
  size = 100
}

resource "openstack_blockstorage_volume_attach_v2" "backups" {
  volume_id  = openstack_blockstorage_volume_v2.backups.id
  host_name  = "backup-1"
  ip_address = "192.0.2.10"
  initiator  = "iqn.2026-01.com.example:backup-1"
}
