# Import id: <instance_id>/<name>
variable "database_instance_id" {
  type = string
}

resource "openstack_db_database_v1" "reports" {
  instance_id = var.database_instance_id
  name        = "reports"
}
