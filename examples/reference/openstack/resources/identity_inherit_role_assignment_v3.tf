# Import id: <domain_id>//<group_id>//<role_id>
# Runs as: admin

data "openstack_identity_group_v3" "operators" {
  name = "operators"
}

data "openstack_identity_role_v3" "member" {
  name = "member"
}

resource "openstack_identity_inherit_role_assignment_v3" "operators" {
  group_id  = data.openstack_identity_group_v3.operators.id
  domain_id = "default"
  role_id   = data.openstack_identity_role_v3.member.id
}
