# Runs as: admin

data "openstack_identity_project_ids_v3" "science" {
  tags = ["science"]
}

output "project_ids" {
  value = data.openstack_identity_project_ids_v3.science.ids
}
