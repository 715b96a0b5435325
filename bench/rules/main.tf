# 300 rules in one security group.
terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack" }
  }
}

resource "openstack_networking_secgroup_v2" "rules" {
  name = "rules"
}

resource "openstack_networking_secgroup_rule_v2" "rules" {
  count             = 300
  security_group_id = openstack_networking_secgroup_v2.rules.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
  remote_ip_prefix  = "10.0.0.0/8"
}
