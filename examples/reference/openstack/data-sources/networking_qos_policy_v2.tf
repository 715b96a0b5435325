data "openstack_networking_qos_policy_v2" "standard" {
  name = "standard"
}

output "id" {
  value = data.openstack_networking_qos_policy_v2.standard.id
}
