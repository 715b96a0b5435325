data "openstack_compute_flavor_v2" "medium" {
  name = "m1.medium"
}

data "openstack_networking_network_v2" "private" {
  name = "private"
}

resource "openstack_db_instance_v1" "shop" {
  name      = "shop"
  flavor_id = data.openstack_compute_flavor_v2.medium.id
  size      = 10

  datastore {
    type    = "mysql"
    version = "8.4"
  }

  network {
    uuid = data.openstack_networking_network_v2.private.id
  }

  database {
    name    = "shop"
    charset = "utf8mb4"
  }
}
