resource "openstack_compute_keypair_v2" "main" {
  name       = var.name
  public_key = var.public_key
}

module "nodes" {
  source = "../../modules/node-group"

  name        = "${var.name}-node"
  members     = { for n in range(var.nodes) : n + 1 => {} }
  policy      = "soft-anti-affinity"
  image_id    = openstack_compute_instance_snapshot_v2.baked.id
  flavor_name = var.flavor
  network_id  = openstack_networking_subnet_v2.main.network_id
  key_pair    = openstack_compute_keypair_v2.main.name
  ssh_user    = var.ssh_user
}
