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
  cidr       = "10.43.0.0/24"
}

resource "openstack_networking_router_v2" "main" {
  name                = var.name
  external_network_id = data.openstack_networking_network_v2.external.id
}

resource "openstack_networking_router_interface_v2" "main" {
  router_id = openstack_networking_router_v2.main.id
  subnet_id = openstack_networking_subnet_v2.main.id
}

resource "openstack_networking_secgroup_v2" "bastion" {
  name        = "${var.name}-bastion"
  description = "SSH from outside"
}

resource "openstack_networking_secgroup_v2" "nodes" {
  name        = "${var.name}-nodes"
  description = "SSH from the bastion, the balanced ports from the subnet, and anything between the nodes"
}

resource "openstack_networking_secgroup_rule_v2" "ssh_to_bastion" {
  security_group_id = openstack_networking_secgroup_v2.bastion.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
  remote_ip_prefix  = var.allowed_cidr
}

resource "openstack_networking_secgroup_rule_v2" "ssh_from_bastion" {
  security_group_id = openstack_networking_secgroup_v2.nodes.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
  remote_group_id   = openstack_networking_secgroup_v2.bastion.id
}

resource "openstack_networking_secgroup_rule_v2" "between_nodes" {
  security_group_id = openstack_networking_secgroup_v2.nodes.id
  direction         = "ingress"
  ethertype         = "IPv4"
  remote_group_id   = openstack_networking_secgroup_v2.nodes.id
}

# An amphora connects from an address of its own in the subnet.
resource "openstack_networking_secgroup_rule_v2" "from_load_balancer" {
  for_each = local.services

  security_group_id = openstack_networking_secgroup_v2.nodes.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = each.value.node_port
  port_range_max    = each.value.node_port
  remote_ip_prefix  = openstack_networking_subnet_v2.main.cidr
}

resource "openstack_networking_floatingip_v2" "public" {
  for_each = {
    bastion       = module.bastion.members["1"].port_id
    load_balancer = openstack_lb_loadbalancer_v2.main.vip_port_id
  }

  pool    = data.openstack_networking_network_v2.external.name
  port_id = each.value

  # Neutron refuses a floating IP on a subnet that no router joins to the external network.
  depends_on = [openstack_networking_router_interface_v2.main]
}
