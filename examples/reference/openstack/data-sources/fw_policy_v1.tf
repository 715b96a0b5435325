data "openstack_fw_policy_v1" "baseline" {
  name = "baseline"
}

output "rule_ids" {
  value = data.openstack_fw_policy_v1.baseline.rules
}
