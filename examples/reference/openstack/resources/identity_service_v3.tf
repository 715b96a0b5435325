# Runs as: admin

resource "openstack_identity_service_v3" "rating" {
  name = "cloudkitty"
  type = "rating"
}
