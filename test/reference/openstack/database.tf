resource "openstack_db_instance_v1" "shared" {
  name      = "shared"
  flavor_id = "2"
  size      = 5

  datastore {
    type    = "mysql"
    version = "8.4"
  }

  database {
    name = "orders"
  }
}

output "database_instance_id" {
  value = openstack_db_instance_v1.shared.id
}
