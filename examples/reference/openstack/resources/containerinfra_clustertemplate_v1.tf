resource "openstack_containerinfra_clustertemplate_v1" "kubernetes" {
  name                = "kubernetes-1.33"
  coe                 = "kubernetes"
  image               = "ubuntu-kubernetes"
  flavor              = "m1.medium"
  master_flavor       = "m1.medium"
  external_network_id = "public"
  network_driver      = "calico"
  master_lb_enabled   = true
  labels              = { kube_tag = "v1.33.0" }
}
