resource "openstack_fw_policy_v1" "web" {
  name = "web"

  # The first rule that matches decides.
  rules = [openstack_fw_rule_v1.blocked.id, openstack_fw_rule_v1.https.id]
}

resource "openstack_fw_rule_v1" "blocked" {
  action            = "deny"
  protocol          = "any"
  source_ip_address = "203.0.113.0/24"
}

resource "openstack_fw_rule_v1" "https" {
  action           = "allow"
  protocol         = "tcp"
  destination_port = "443"
}
