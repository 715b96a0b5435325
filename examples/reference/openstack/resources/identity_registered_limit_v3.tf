# Runs as: admin

data "openstack_identity_service_v3" "glance" {
  type = "image"
}

resource "openstack_identity_registered_limit_v3" "images" {
  service_id    = data.openstack_identity_service_v3.glance.id
  resource_name = "image_count_total"
  default_limit = 100
}
