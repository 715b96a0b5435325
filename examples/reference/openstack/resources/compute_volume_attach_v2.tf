# Import id: <instance_id>/<volume_id>

variable "server_id" {
  type = string
}

resource "openstack_blockstorage_volume_v3" "logs" {
  name = "logs"
  size = 10
}

resource "openstack_compute_volume_attach_v2" "logs" {
  instance_id = var.server_id
  volume_id   = openstack_blockstorage_volume_v3.logs.id
}
