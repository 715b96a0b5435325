# Runs as: admin

data "openstack_identity_group_v3" "operators" {
  name = "operators"
}

output "group_id" {
  value = data.openstack_identity_group_v3.operators.id
}
