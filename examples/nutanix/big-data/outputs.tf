output "workers" {
  description = "Each worker's id, by the name of its host."
  value       = { for host, vm in nutanix_virtual_machine_v2.worker : host => vm.id }
}

output "gateway" {
  description = "The gateway's id."
  value       = nutanix_virtual_machine_v2.gateway.id
}
