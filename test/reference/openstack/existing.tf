# What the examples take for granted. An output here fills their variable of the same name.
# They find these objects by name or tag, so no example may make another that matches.

output "server_id" {
  value = openstack_compute_instance_v2.bastion.id
}

data "openstack_networking_network_v2" "public" {
  name = "public"
}

resource "openstack_networking_network_v2" "private" {
  name = "private"
}

resource "openstack_networking_subnet_v2" "private" {
  name       = "private-v4"
  network_id = openstack_networking_network_v2.private.id
  cidr       = "10.0.0.0/24"
  tags       = ["production"]

  # The addresses below the pool are for examples that choose their own.
  allocation_pool {
    start = "10.0.0.100"
    end   = "10.0.0.254"
  }
}

resource "openstack_networking_network_v2" "storage" {
  name = "storage"
}

resource "openstack_networking_subnet_v2" "storage" {
  name       = "storage-v4"
  network_id = openstack_networking_network_v2.storage.id
  cidr       = "10.1.0.0/24"
}

resource "openstack_networking_router_v2" "gateway" {
  name                = "gateway"
  external_network_id = data.openstack_networking_network_v2.public.id
}

resource "openstack_networking_router_interface_v2" "private" {
  router_id = openstack_networking_router_v2.gateway.id
  subnet_id = openstack_networking_subnet_v2.private.id
}

resource "openstack_networking_port_v2" "ingress" {
  name       = "ingress"
  network_id = openstack_networking_subnet_v2.private.network_id
  tags       = ["production"]
}

resource "openstack_networking_floatingip_v2" "vpn" {
  pool        = "public"
  description = "VPN"
}

resource "openstack_images_image_v2" "debian" {
  name             = "debian-13"
  local_file_path  = pathexpand("~/images/appliance.raw")
  container_format = "bare"
  disk_format      = "raw"
  properties       = { os_distro = "debian" }
}

resource "openstack_blockstorage_volume_v3" "archive" {
  name = "archive"
  size = 100
}

resource "openstack_compute_keypair_v2" "operator" {
  name = "operator"
}

resource "openstack_compute_servergroup_v2" "bastions" {
  name     = "bastions"
  policies = ["soft-anti-affinity"]
}

resource "openstack_compute_instance_v2" "bastion" {
  name        = "bastion"
  image_id    = openstack_images_image_v2.debian.id
  flavor_name = "m1.small"

  network {
    uuid = openstack_networking_subnet_v2.private.network_id
  }

  scheduler_hints {
    group = openstack_compute_servergroup_v2.bastions.id
  }
}
