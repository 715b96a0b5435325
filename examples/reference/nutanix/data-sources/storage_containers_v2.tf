data "nutanix_storage_containers_v2" "of_cluster" {
  filter = "name eq 'default' and clusterName eq 'cluster-a'"
}
