resource "openstack_images_image_v2" "kubernetes" {
  name             = "ubuntu-kubernetes"
  local_file_path  = pathexpand("~/images/appliance.raw")
  container_format = "bare"
  disk_format      = "raw"
  properties       = { os_distro = "ubuntu" }
}

resource "openstack_containerinfra_clustertemplate_v1" "standard" {
  name   = "kubernetes-1.32"
  coe    = "kubernetes"
  image  = openstack_images_image_v2.kubernetes.id
  flavor = "m1.medium"
}

resource "openstack_containerinfra_cluster_v1" "platform" {
  name                = "platform"
  cluster_template_id = openstack_containerinfra_clustertemplate_v1.standard.id
}

output "cluster_id" {
  value = openstack_containerinfra_cluster_v1.platform.id
}
