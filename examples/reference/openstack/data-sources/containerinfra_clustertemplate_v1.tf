data "openstack_containerinfra_clustertemplate_v1" "kubernetes" {
  name = "kubernetes-1.32"
}

output "template_id" {
  value = data.openstack_containerinfra_clustertemplate_v1.kubernetes.id
}
