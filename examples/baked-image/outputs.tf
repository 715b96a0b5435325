output "image_id" {
  description = "The baked image."
  value       = openstack_compute_instance_snapshot_v2.baked.id
}

output "nodes" {
  description = "The servers that boot it, by number."
  value       = module.nodes.members
}
