data "openstack_networking_secgroup_v2" "default" {
  name = "default"
}

output "security_group_id" {
  value = data.openstack_networking_secgroup_v2.default.id
}
