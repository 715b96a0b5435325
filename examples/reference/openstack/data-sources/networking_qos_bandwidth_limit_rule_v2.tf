data "openstack_networking_qos_policy_v2" "standard" {
  name = "standard"
}

data "openstack_networking_qos_bandwidth_limit_rule_v2" "standard" {
  qos_policy_id = data.openstack_networking_qos_policy_v2.standard.id
}

output "max_kbps" {
  value = data.openstack_networking_qos_bandwidth_limit_rule_v2.standard.max_kbps
}
