# Import id: <vg_ext_id>/<ext_id>
data "nutanix_cluster" "for_backups" {
  name = "cluster-a"
}

resource "nutanix_volume_group_v2" "backups" {
  name              = "backups"
  cluster_reference = data.nutanix_cluster.for_backups.id
}

resource "nutanix_volume_group_iscsi_client_v2" "backup_server" {
  vg_ext_id            = nutanix_volume_group_v2.backups.id
  iscsi_initiator_name = "iqn.2024-01.com.example:backup"
}
