# Runs as: admin

resource "openstack_identity_role_v3" "auditor" {
  name = "auditor"
}
