# Runs as: admin

data "openstack_identity_service_v3" "glance" {
  type = "image"
}

data "openstack_identity_project_v3" "physics" {
  name = "physics"
}

resource "openstack_identity_registered_limit_v3" "image_size" {
  service_id    = data.openstack_identity_service_v3.glance.id
  resource_name = "image_size_total"
  default_limit = 10000
}

resource "openstack_identity_limit_v3" "physics" {
  project_id     = data.openstack_identity_project_v3.physics.id
  service_id     = openstack_identity_registered_limit_v3.image_size.service_id
  resource_name  = openstack_identity_registered_limit_v3.image_size.resource_name
  resource_limit = 50000
}
