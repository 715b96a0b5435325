# Runs as: admin

data "openstack_compute_hypervisor_v2" "first" {
  hostname = "compute1"
}

output "memory_mb" {
  value = data.openstack_compute_hypervisor_v2.first.memory
}
