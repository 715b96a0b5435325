data "nutanix_storage_containers_v2" "named_default" {
  filter = "name eq 'default' and clusterName eq 'cluster-a'"
}

data "nutanix_storage_container_v2" "by_id" {
  ext_id = data.nutanix_storage_containers_v2.named_default.storage_containers[0].ext_id
}
