resource "openstack_compute_servergroup_v2" "replicas" {
  name     = "replicas"
  policies = ["anti-affinity"]
}

resource "openstack_compute_instance_v2" "replica" {
  count       = 2
  name        = "replica-${count.index}"
  image_name  = "debian-13"
  flavor_name = "m1.small"

  network {
    name = "private"
  }

  scheduler_hints {
    group = openstack_compute_servergroup_v2.replicas.id
  }
}
