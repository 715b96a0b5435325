data "openstack_fw_rule_v2" "ping" {
  name = "allow-ping"
}

output "policy_ids" {
  value = data.openstack_fw_rule_v2.ping.firewall_policy_id
}
