# Import id: <instance_id>/<name>
variable "database_instance_id" {
  type = string
}

variable "database_password" {
  type      = string
  sensitive = true
}

resource "openstack_db_user_v1" "checkout" {
  instance_id = var.database_instance_id
  name        = "checkout"
  host        = "10.0.0.%"
  databases   = ["orders"]

  # Raise the version to set the password again.
  password_wo         = var.database_password
  password_wo_version = 1
}
