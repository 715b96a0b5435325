# Import id: <cluster_id>/<name>
variable "cluster_id" {
  type = string
}

resource "openstack_containerinfra_nodegroup_v1" "batch" {
  cluster_id     = var.cluster_id
  name           = "batch"
  flavor_id      = "m1.medium"
  node_count     = 2
  min_node_count = 1
  max_node_count = 10

  # The autoscaler owns the count.
  lifecycle {
    ignore_changes = [node_count]
  }
}
