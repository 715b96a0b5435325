# Import id: /<project_id>//<user_id>/<role_id>
# Runs as: admin

data "openstack_identity_user_v3" "ada" {
  name = "ada"
}

data "openstack_identity_project_v3" "physics" {
  name = "physics"
}

data "openstack_identity_role_v3" "member" {
  name = "member"
}

resource "openstack_identity_role_assignment_v3" "ada" {
  user_id    = data.openstack_identity_user_v3.ada.id
  project_id = data.openstack_identity_project_v3.physics.id
  role_id    = data.openstack_identity_role_v3.member.id
}
