data "openstack_networking_trunk_v2" "appliance" {
  name = "appliance"
}

output "port_id" {
  value = data.openstack_networking_trunk_v2.appliance.port_id
}
