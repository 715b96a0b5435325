data "openstack_containerinfra_clustertemplate_v1" "kubernetes" {
  name = "kubernetes-1.32"
}

resource "openstack_containerinfra_cluster_v1" "shop" {
  name                = "shop"
  cluster_template_id = data.openstack_containerinfra_clustertemplate_v1.kubernetes.id
  master_count        = 3
  master_lb_enabled   = true
  node_count          = 5
  labels              = { auto_healing_enabled = "true" }
  merge_labels        = true
}

output "kubeconfig" {
  value     = openstack_containerinfra_cluster_v1.shop.kubeconfig.raw_config
  sensitive = true
}
