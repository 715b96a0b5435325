data "openstack_fw_group_v2" "default" {
  name = "default"
}

output "ingress_policy_id" {
  value = data.openstack_fw_group_v2.default.ingress_firewall_policy_id
}
