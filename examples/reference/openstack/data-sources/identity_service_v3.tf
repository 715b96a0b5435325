# Runs as: admin

data "openstack_identity_service_v3" "glance" {
  type = "image"
}

output "service_id" {
  value = data.openstack_identity_service_v3.glance.id
}
