variable "database_password" {
  sensitive = true
}

resource "openstack_keymanager_secret_v1" "database" {
  name        = "database-password"
  secret_type = "passphrase"
  metadata    = { owner = "shop" }

  # Unlike payload, this stays out of state. Raise the version to store another value.
  payload_wo           = var.database_password
  payload_wo_version   = 1
  payload_content_type = "text/plain"

  # Only the creator, and the project's administrators, may read it.
  acl {
    read {
      project_access = false
    }
  }
}
