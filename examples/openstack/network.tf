data "openstack_networking_network_v2" "external" {
  name     = var.external_network
  external = true
}

resource "openstack_networking_network_v2" "main" {
  name = var.name
}

resource "openstack_networking_subnet_v2" "main" {
  name       = var.name
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.42.0.0/24"
}

resource "openstack_networking_router_v2" "main" {
  name                = var.name
  external_network_id = data.openstack_networking_network_v2.external.id
}

resource "openstack_networking_router_interface_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.main.id
}

resource "openstack_networking_secgroup_v2" "servers" {
  name        = var.name
  description = "SSH and HTTPS from outside, and anything between the servers"
}

resource "openstack_networking_secgroup_rule_v2" "outside" {
  for_each = { ssh = 22, https = 443 }

  security_group_id = openstack_networking_secgroup_v2.servers.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = each.value
  port_range_max    = each.value
  remote_ip_prefix  = var.allowed_cidr
}

resource "openstack_networking_secgroup_rule_v2" "between_servers" {
  security_group_id = openstack_networking_secgroup_v2.servers.id
  direction         = "ingress"
  ethertype         = "IPv4"
  remote_group_id   = openstack_networking_secgroup_v2.servers.id
}

resource "openstack_networking_floatingip_v2" "web" {
  pool    = data.openstack_networking_network_v2.external.name
  port_id = openstack_networking_port_v2.server["web"].id

  # Neutron refuses a floating IP on a subnet that no router joins to the external network.
  depends_on = [openstack_networking_router_interface_v2.main]
}
