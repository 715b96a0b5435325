data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

output "cidr" {
  value = data.openstack_networking_subnet_v2.private.cidr
}
