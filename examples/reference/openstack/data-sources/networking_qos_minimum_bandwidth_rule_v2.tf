data "openstack_networking_qos_policy_v2" "standard" {
  name = "standard"
}

data "openstack_networking_qos_minimum_bandwidth_rule_v2" "standard" {
  qos_policy_id = data.openstack_networking_qos_policy_v2.standard.id
}

output "min_kbps" {
  value = data.openstack_networking_qos_minimum_bandwidth_rule_v2.standard.min_kbps
}
