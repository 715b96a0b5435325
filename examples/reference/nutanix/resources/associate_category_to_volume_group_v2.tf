# Import id: <ext_id>
data "nutanix_cluster" "for_ledger" {
  name = "cluster-a"
}

resource "nutanix_volume_group_v2" "ledger" {
  name              = "ledger"
  cluster_reference = data.nutanix_cluster.for_ledger.id
}

resource "nutanix_category_v2" "hourly" {
  key   = "Snapshots"
  value = "hourly"
}

resource "nutanix_associate_category_to_volume_group_v2" "ledger" {
  ext_id = nutanix_volume_group_v2.ledger.id

  categories {
    ext_id = nutanix_category_v2.hourly.id
  }
}
