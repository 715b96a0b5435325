data "nutanix_project" "default" {
  project_name = "default"
}

output "project_id" {
  value = data.nutanix_project.default.id
}
