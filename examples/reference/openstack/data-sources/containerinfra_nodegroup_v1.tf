variable "cluster_id" {
  type = string
}

data "openstack_containerinfra_nodegroup_v1" "workers" {
  cluster_id = var.cluster_id
  name       = "default-worker"
}

output "flavor" {
  value = data.openstack_containerinfra_nodegroup_v1.workers.flavor
}
