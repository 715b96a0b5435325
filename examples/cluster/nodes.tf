data "openstack_images_image_v2" "base" {
  name = var.image
}

resource "openstack_compute_keypair_v2" "main" {
  name       = var.name
  public_key = var.public_key
}

module "bastion" {
  source = "../../modules/node-group"

  name               = "${var.name}-bastion"
  members            = { 1 = {} }
  groups             = ["bastion"]
  policy             = "soft-anti-affinity"
  image_id           = data.openstack_images_image_v2.base.id
  flavor_name        = var.flavor
  network_id         = openstack_networking_subnet_v2.main.network_id
  security_group_ids = [openstack_networking_secgroup_v2.bastion.id]
  key_pair           = openstack_compute_keypair_v2.main.name
  ssh_user           = var.ssh_user
}

module "control_plane" {
  source = "../../modules/node-group"

  name               = "${var.name}-control"
  members            = { for n in range(var.control_planes) : n + 1 => {} }
  groups             = ["kube_control_plane", "etcd"]
  policy             = "soft-anti-affinity"
  image_id           = data.openstack_images_image_v2.base.id
  flavor_name        = var.flavor
  network_id         = openstack_networking_subnet_v2.main.network_id
  security_group_ids = [openstack_networking_secgroup_v2.nodes.id]
  key_pair           = openstack_compute_keypair_v2.main.name
  ssh_user           = var.ssh_user
}

module "worker" {
  source = "../../modules/node-group"

  name               = "${var.name}-worker"
  members            = { for n in range(var.workers) : n + 1 => { disks = { data = { size = var.data_disk_size } } } }
  groups             = ["kube_node"]
  policy             = "soft-anti-affinity"
  image_id           = data.openstack_images_image_v2.base.id
  flavor_name        = var.flavor
  network_id         = openstack_networking_subnet_v2.main.network_id
  security_group_ids = [openstack_networking_secgroup_v2.nodes.id]
  key_pair           = openstack_compute_keypair_v2.main.name
  ssh_user           = var.ssh_user
}
