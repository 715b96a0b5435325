import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

// Modules leave most arguments out, or pass "", 0, false and [] for them, so the incumbent's defaults end up in state.
const hcl = `
data "openstack_networking_network_v2" "public" {
  name = "public"
}
resource "openstack_networking_network_v2" "bare" {}
resource "openstack_networking_network_v2" "blank" {
  name                    = var.name
  description             = ""
  admin_state_up          = "true"
  dns_domain              = ""
  shared                  = false
  external                = false
  availability_zone_hints = []
  tags                    = []
  value_specs             = {}
}
resource "openstack_networking_subnet_v2" "bare" {
  network_id = openstack_networking_network_v2.bare.id
  cidr       = "10.1.0.0/24"
}
resource "openstack_networking_subnet_v2" "blank" {
  network_id      = openstack_networking_network_v2.blank.id
  cidr            = "fd00:2::/64"
  ip_version      = 6
  dns_nameservers = []
  no_gateway      = false
}
resource "openstack_networking_router_v2" "bare" {}
resource "openstack_networking_router_interface_v2" "bare" {
  router_id = openstack_networking_router_v2.bare.id
  subnet_id = openstack_networking_subnet_v2.bare.id
}
resource "openstack_networking_secgroup_v2" "bare" {
  name                 = var.name
  delete_default_rules = false
}
resource "openstack_networking_secgroup_rule_v2" "each" {
  for_each = {
    any   = { protocol = null, min = null, max = null, remote = null }
    icmp  = { protocol = "icmp", min = 0, max = 0, remote = "0.0.0.0/0" }
    ping  = { protocol = "icmp", min = 8, max = 0, remote = "10.0.0.0/8" }
    vrrp  = { protocol = "112", min = null, max = null, remote = "" }
    blank = { protocol = "", min = 0, max = 0, remote = "10.0.0.0/8" }
  }
  security_group_id = openstack_networking_secgroup_v2.bare.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = each.value.protocol
  port_range_min    = each.value.min
  port_range_max    = each.value.max
  remote_ip_prefix  = each.value.remote
}
resource "openstack_networking_port_v2" "bare" {
  network_id = openstack_networking_subnet_v2.bare.network_id
}
resource "openstack_networking_port_v2" "blank" {
  network_id         = openstack_networking_network_v2.bare.id
  admin_state_up     = "true"
  security_group_ids = []
  no_security_groups = false
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.bare.id
    ip_address = ""
  }
}
resource "openstack_networking_floatingip_v2" "listed" {
  pool       = "public"
  subnet_ids = data.openstack_networking_network_v2.public.subnets
}
resource "openstack_blockstorage_volume_v3" "bare" {
  size = 1
}
resource "openstack_blockstorage_volume_v3" "blank" {
  size                 = 1
  name                 = ""
  volume_type          = ""
  availability_zone    = ""
  image_id             = ""
  metadata             = {}
  enable_online_resize = true
}
resource "openstack_images_image_v2" "bare" {
  name             = var.name
  container_format = "bare"
  disk_format      = "raw"
  local_file_path  = ${JSON.stringify(import.meta.filename)}
}
data "openstack_images_image_v2" "tiny" {
  name        = "tiny"
  most_recent = true
}
`;

runTakeover(useTarget(), { name: "the least that modules write", steps: [{ name: "creates", hcl }] });
