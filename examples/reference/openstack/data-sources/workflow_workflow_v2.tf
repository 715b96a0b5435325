data "openstack_workflow_workflow_v2" "backup" {
  name = "backup"
}

output "workflow_id" {
  value = data.openstack_workflow_workflow_v2.backup.id
}
