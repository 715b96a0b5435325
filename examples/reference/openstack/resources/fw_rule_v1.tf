resource "openstack_fw_rule_v1" "ssh" {
  name              = "ssh-from-office"
  action            = "allow"
  protocol          = "tcp"
  source_ip_address = "192.0.2.0/24"
  destination_port  = "22"
}
