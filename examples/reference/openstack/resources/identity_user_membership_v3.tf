# Import id: <user_id>/<group_id>
# Runs as: admin

data "openstack_identity_user_v3" "ada" {
  name = "ada"
}

data "openstack_identity_group_v3" "operators" {
  name = "operators"
}

resource "openstack_identity_user_membership_v3" "ada" {
  user_id  = data.openstack_identity_user_v3.ada.id
  group_id = data.openstack_identity_group_v3.operators.id
}
