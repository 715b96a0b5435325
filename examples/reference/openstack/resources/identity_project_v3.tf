# Runs as: admin

resource "openstack_identity_project_v3" "shop" {
  name        = "shop"
  description = "The web shop"
  tags        = ["production"]
}
