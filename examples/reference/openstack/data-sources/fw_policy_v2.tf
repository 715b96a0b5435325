data "openstack_fw_policy_v2" "baseline" {
  name = "baseline"
}

output "rule_ids" {
  value = data.openstack_fw_policy_v2.baseline.rules
}
