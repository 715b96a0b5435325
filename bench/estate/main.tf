# An estate of any size: two fifths ports, two fifths rules, a tenth servers and a tenth volumes.
terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack" }
  }
}

variable "size" {
  type = number
}

resource "openstack_networking_network_v2" "estate" {
  name = "estate"
}

resource "openstack_networking_subnet_v2" "estate" {
  network_id = openstack_networking_network_v2.estate.id
  cidr       = "10.30.0.0/16"
}

resource "openstack_networking_secgroup_v2" "estate" {
  count = var.size / 250
  name  = "estate-${count.index}"
}

resource "openstack_networking_secgroup_rule_v2" "estate" {
  count             = var.size * 0.4
  security_group_id = openstack_networking_secgroup_v2.estate[floor(count.index / 100)].id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
}

resource "openstack_networking_port_v2" "estate" {
  count      = var.size * 0.4
  name       = "estate-${count.index}"
  network_id = openstack_networking_subnet_v2.estate.network_id
}

resource "openstack_compute_instance_v2" "estate" {
  count       = var.size / 10
  name        = "estate-${count.index}"
  image_name  = "tiny"
  flavor_name = "m1.tiny"
  network {
    uuid = openstack_networking_subnet_v2.estate.network_id
  }
}

resource "openstack_blockstorage_volume_v3" "estate" {
  count = var.size / 10
  name  = "estate-${count.index}"
  size  = 1
}
