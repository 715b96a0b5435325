# Import id: <volume_group_ext_id>/<ext_id>
data "nutanix_storage_containers_v2" "for_logs" {
  filter = "name eq 'default' and clusterName eq 'cluster-a'"
}

resource "nutanix_volume_group_v2" "logs" {
  name              = "logs"
  cluster_reference = data.nutanix_storage_containers_v2.for_logs.storage_containers[0].cluster_ext_id
}

resource "nutanix_volume_group_disk_v2" "logs" {
  volume_group_ext_id = nutanix_volume_group_v2.logs.id
  disk_size_bytes     = 20 * pow(1024, 3)

  disk_data_source_reference {
    entity_type = "STORAGE_CONTAINER"
    ext_id      = data.nutanix_storage_containers_v2.for_logs.storage_containers[0].ext_id
  }
}
