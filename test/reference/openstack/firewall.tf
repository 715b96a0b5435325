resource "openstack_fw_rule_v1" "ping" {
  name     = "allow-ping"
  action   = "allow"
  protocol = "icmp"
}

resource "openstack_fw_policy_v1" "baseline" {
  name  = "baseline"
  rules = [openstack_fw_rule_v1.ping.id]
}

resource "openstack_fw_rule_v2" "ping" {
  name     = "allow-ping"
  action   = "allow"
  protocol = "icmp"
}

resource "openstack_fw_policy_v2" "baseline" {
  name  = "baseline"
  rules = [openstack_fw_rule_v2.ping.id]
}
