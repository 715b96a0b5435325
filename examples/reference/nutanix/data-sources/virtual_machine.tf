data "nutanix_cluster" "main" {
  name = "cluster-a"
}

resource "nutanix_virtual_machine" "worker" {
  name            = "worker"
  cluster_uuid    = data.nutanix_cluster.main.id
  num_sockets     = 1
  memory_size_mib = 1024
}

data "nutanix_virtual_machine" "worker" {
  vm_id = nutanix_virtual_machine.worker.id
}

output "host" {
  value = data.nutanix_virtual_machine.worker.host_reference.uuid
}
