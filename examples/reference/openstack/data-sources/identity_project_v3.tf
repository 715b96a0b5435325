data "openstack_identity_project_v3" "demo" {
  name = "demo"
}

output "project_id" {
  value = data.openstack_identity_project_v3.demo.id
}
