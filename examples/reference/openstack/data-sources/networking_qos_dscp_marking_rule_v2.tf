data "openstack_networking_qos_policy_v2" "standard" {
  name = "standard"
}

data "openstack_networking_qos_dscp_marking_rule_v2" "standard" {
  qos_policy_id = data.openstack_networking_qos_policy_v2.standard.id
}

output "dscp_mark" {
  value = data.openstack_networking_qos_dscp_marking_rule_v2.standard.dscp_mark
}
