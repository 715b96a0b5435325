data "nutanix_clusters_v2" "for_web" {
  filter = "name eq 'cluster-a'"
}

resource "nutanix_virtual_machine_v2" "web" {
  name = "web-1"
  cluster {
    ext_id = data.nutanix_clusters_v2.for_web.cluster_entities[0].ext_id
  }
}
