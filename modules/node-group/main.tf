terraform {
  required_providers {
    openstack = {
      source = "freehold.internal/freehold/openstack"
    }
  }
}

locals {
  metadata = {
    groups   = join(",", sort(var.groups))
    ssh_user = var.ssh_user
  }

  # Everything is keyed by name, never by position, so that no member or disk depends on which others there are.
  disks = merge([
    for member, settings in var.members : {
      for name, disk in settings.disks : "${member}/${name}" => merge(disk, { member = member, name = name })
    }
  ]...)
}

resource "openstack_compute_servergroup_v2" "group" {
  name     = var.name
  policies = [var.policy]
}

# With a port of its own, a member keeps its address when its server is replaced.
resource "openstack_networking_port_v2" "member" {
  for_each = var.members

  name               = "${var.name}-${each.key}"
  network_id         = var.network_id
  security_group_ids = var.security_group_ids
}

resource "openstack_compute_instance_v2" "member" {
  for_each = var.members

  name        = "${var.name}-${each.key}"
  image_id    = var.image_id
  flavor_name = var.flavor_name
  key_pair    = var.key_pair
  user_data   = var.user_data
  metadata    = { for key, value in local.metadata : key => value if value != null && value != "" }

  network {
    port = openstack_networking_port_v2.member[each.key].id
  }

  scheduler_hints {
    group = openstack_compute_servergroup_v2.group.id
  }
}

resource "openstack_blockstorage_volume_v3" "disk" {
  for_each = local.disks

  name                 = "${var.name}-${each.value.member}-${each.value.name}"
  size                 = each.value.size
  volume_type          = each.value.volume_type
  enable_online_resize = true
}

resource "openstack_compute_volume_attach_v2" "disk" {
  for_each = local.disks

  instance_id = openstack_compute_instance_v2.member[each.value.member].id
  volume_id   = openstack_blockstorage_volume_v3.disk[each.key].id
}
