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

output "ansible_vars" {
  description = "Extra variables for freehold.cluster.prepare, which mount each worker's disks under /srv."
  value = {
    node_prep_data_disks_by_name = {
      for worker in module.worker.members : worker.name => [
        for name, disk in worker.disks : { serial = disk.serial, path = "/srv/${name}", fstype = "ext4" }
      ]
    }
  }
}
