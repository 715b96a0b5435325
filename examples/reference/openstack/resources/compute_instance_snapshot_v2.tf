variable "server_id" {
  type = string
}

resource "openstack_compute_instance_snapshot_v2" "prepared" {
  instance_id = var.server_id
  name        = "prepared"
}
