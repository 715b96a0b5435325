resource "openstack_db_configuration_v1" "busy" {
  name        = "busy"
  description = "For many short connections"

  datastore {
    type    = "mysql"
    version = "8.4"
  }

  configuration {
    name  = "max_connections"
    value = 500
  }

  configuration {
    name  = "wait_timeout"
    value = 60
  }
}
