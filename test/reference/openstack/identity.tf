# The simulator's users all have the same password, which comes from the environment.
provider "openstack" {
  alias       = "keystone"
  user_name   = "admin"
  tenant_name = "admin"
}

output "password" {
  value = "correct horse"
}

resource "openstack_identity_project_v3" "physics" {
  provider = openstack.keystone
  name     = "physics"
  tags     = ["science"]
}

resource "openstack_identity_user_v3" "ada" {
  provider = openstack.keystone
  name     = "ada"
}

resource "openstack_identity_group_v3" "operators" {
  provider = openstack.keystone
  name     = "operators"
}
