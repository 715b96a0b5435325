import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

const server = (label: string, body: string) => `
resource "openstack_compute_instance_v2" "${label}" {
  name        = "\${var.name}-${label}"
  flavor_name = "m1.tiny"
  depends_on  = [openstack_networking_subnet_v2.v4, openstack_networking_subnet_v2.v6]
  ${body}
}`;

const hcl = `
data "openstack_images_image_v2" "tiny" {
  name = "tiny"
}
resource "openstack_networking_network_v2" "net" {
  name = var.name
}
resource "openstack_networking_subnet_v2" "v4" {
  network_id = openstack_networking_network_v2.net.id
  cidr       = "10.1.0.0/24"
}
resource "openstack_networking_subnet_v2" "v6" {
  network_id = openstack_networking_network_v2.net.id
  cidr       = "fd00:1::/64"
  ip_version = 6
}
resource "openstack_networking_secgroup_v2" "web" {
  name = var.name
}
resource "openstack_networking_port_v2" "given" {
  count              = 3
  network_id         = openstack_networking_network_v2.net.id
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
  depends_on         = [openstack_networking_subnet_v2.v4, openstack_networking_subnet_v2.v6]
}
resource "openstack_blockstorage_volume_v3" "root" {
  size     = 1
  image_id = data.openstack_images_image_v2.tiny.id
}
resource "openstack_compute_interface_attach_v2" "later" {
  instance_id = openstack_compute_instance_v2.unplugged.id
  port_id     = openstack_networking_port_v2.given[2].id
}
${server(
  "by_port",
  `count           = 2
  image_id        = data.openstack_images_image_v2.tiny.id
  security_groups = [openstack_networking_secgroup_v2.web.name]
  network {
    port = openstack_networking_port_v2.given[count.index].id
  }`,
)}
${server(
  "from_volume",
  `image_id = data.openstack_images_image_v2.tiny.id
  network {
    name = var.name
  }
  block_device {
    source_type      = "volume"
    destination_type = "volume"
    uuid             = openstack_blockstorage_volume_v3.root.id
  }
  user_data = "#!/bin/sh\\necho \${timestamp()}"
  lifecycle {
    ignore_changes = [image_id, user_data, network]
  }`,
)}
${server(
  "blank_arguments",
  `image_name        = "tiny"
  image_id          = ""
  key_pair          = ""
  user_data         = ""
  availability_zone = ""
  config_drive      = false
  metadata          = {}
  tags              = []
  network {
    uuid        = openstack_networking_network_v2.net.id
    port        = ""
    fixed_ip_v4 = ""
  }
  scheduler_hints {
    group = ""
  }`,
)}
${server("unplugged", 'image_name = "tiny"\n  network_mode = "none"')}
`;

runTakeover(
  useTarget(),
  { name: "servers as modules write them", steps: [{ name: "creates", hcl }] },
  {
    // The incumbent leaves out the ids of ports, and of networks, that no block names.
    differs: [/\.(blank_arguments|from_volume)\.network\.0\.port$/, /\.unplugged\.network\.0\.(port|uuid)$/],
  },
);
