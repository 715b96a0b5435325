# Runs as: admin

resource "openstack_compute_aggregate_v2" "ssd" {
  name     = "ssd"
  hosts    = ["compute1", "compute2"]
  metadata = { ssd = "true" }
}
