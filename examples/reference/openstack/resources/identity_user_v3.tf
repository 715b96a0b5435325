# Runs as: admin

variable "password" {
  type      = string
  ephemeral = true
}

data "openstack_identity_project_v3" "physics" {
  name = "physics"
}

resource "openstack_identity_user_v3" "grace" {
  name               = "grace"
  default_project_id = data.openstack_identity_project_v3.physics.id
  extra              = { email = "grace@example.com" }

  password_wo         = var.password
  password_wo_version = 1
}
