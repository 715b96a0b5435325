locals {
  servers = {
    web      = { flavor = var.flavor }
    app      = { flavor = var.flavor }
    database = { flavor = coalesce(var.database_flavor, var.flavor) }
  }
}

resource "openstack_compute_keypair_v2" "main" {
  name       = var.name
  public_key = var.public_key
}

resource "openstack_networking_port_v2" "server" {
  for_each = local.servers

  name               = "${var.name}-${each.key}"
  network_id         = openstack_networking_network_v2.main.id
  security_group_ids = [openstack_networking_secgroup_v2.servers.id]

  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.main.id
  }
}

resource "openstack_compute_instance_v2" "server" {
  for_each = local.servers

  name        = "${var.name}-${each.key}"
  image_name  = var.image
  flavor_name = each.value.flavor
  key_pair    = openstack_compute_keypair_v2.main.name
  metadata    = { role = each.key }

  network {
    port = openstack_networking_port_v2.server[each.key].id
  }
}

resource "openstack_blockstorage_volume_v3" "data" {
  for_each = local.servers

  name = "${var.name}-${each.key}-data"
  size = 1
}

resource "openstack_compute_volume_attach_v2" "data" {
  for_each = local.servers

  instance_id = openstack_compute_instance_v2.server[each.key].id
  volume_id   = openstack_blockstorage_volume_v3.data[each.key].id
}
