# Runs as: admin

data "openstack_compute_aggregate_v2" "gpu" {
  name = "gpu"
}

output "hosts" {
  value = data.openstack_compute_aggregate_v2.gpu.hosts
}
