# Runs as: admin

resource "openstack_identity_group_v3" "developers" {
  name        = "developers"
  description = "Everyone who deploys"
}
