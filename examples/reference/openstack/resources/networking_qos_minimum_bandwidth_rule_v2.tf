# Import id: <qos_policy_id>/<rule_id>
# Runs as: admin

resource "openstack_networking_qos_policy_v2" "assured" {
  name = "assured"
}

resource "openstack_networking_qos_minimum_bandwidth_rule_v2" "assured" {
  qos_policy_id = openstack_networking_qos_policy_v2.assured.id
  min_kbps      = 500000
}
