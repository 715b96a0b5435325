# Runs as: admin

data "openstack_identity_role_v3" "member" {
  name = "member"
}

output "role_id" {
  value = data.openstack_identity_role_v3.member.id
}
