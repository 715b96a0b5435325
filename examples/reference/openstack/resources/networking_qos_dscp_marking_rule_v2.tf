# Import id: <qos_policy_id>/<rule_id>
# Runs as: admin

resource "openstack_networking_qos_policy_v2" "voice" {
  name = "voice"
}

resource "openstack_networking_qos_dscp_marking_rule_v2" "voice" {
  qos_policy_id = openstack_networking_qos_policy_v2.voice.id
  dscp_mark     = 46
}
