output "bastion_address" {
  description = "The only address that takes SSH from outside."
  value       = openstack_networking_floatingip_v2.public["bastion"].address
}

output "load_balancer_address" {
  description = "Port 6443 leads to the control planes, and 443 to the workers."
  value       = openstack_networking_floatingip_v2.public["load_balancer"].address
}

output "control_planes" {
  description = "The control planes, by number."
  value       = module.control_plane.members
}

output "workers" {
  description = "The workers, by number, with their disks' serials."
  value       = module.worker.members
}
