data "nutanix_storage_containers_v2" "for_archive" {
  filter = "name eq 'default' and clusterName eq 'cluster-a'"
}

resource "nutanix_volume_group_v2" "archive" {
  name              = "archive"
  cluster_reference = data.nutanix_storage_containers_v2.for_archive.storage_containers[0].cluster_ext_id

  disks {
    index           = 0
    disk_size_bytes = 100 * pow(1024, 3)

    disk_data_source_reference {
      entity_type = "STORAGE_CONTAINER"
      ext_id      = data.nutanix_storage_containers_v2.for_archive.storage_containers[0].ext_id
    }
  }
}
