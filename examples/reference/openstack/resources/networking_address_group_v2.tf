resource "openstack_networking_address_group_v2" "offices" {
  name      = "offices"
  addresses = ["192.0.2.0/24", "198.51.100.7/32"]
}

resource "openstack_networking_secgroup_v2" "intranet" {
  name = "intranet"
}

resource "openstack_networking_secgroup_rule_v2" "offices" {
  security_group_id       = openstack_networking_secgroup_v2.intranet.id
  direction               = "ingress"
  ethertype               = "IPv4"
  remote_address_group_id = openstack_networking_address_group_v2.offices.id
}
