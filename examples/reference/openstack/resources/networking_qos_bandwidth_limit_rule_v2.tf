# Import id: <qos_policy_id>/<rule_id>
# Runs as: admin

resource "openstack_networking_qos_policy_v2" "capped" {
  name = "capped"
}

resource "openstack_networking_qos_bandwidth_limit_rule_v2" "capped" {
  qos_policy_id  = openstack_networking_qos_policy_v2.capped.id
  max_kbps       = 100000
  max_burst_kbps = 80000
  direction      = "ingress"
}
