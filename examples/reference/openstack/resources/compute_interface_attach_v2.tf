# Import id: <instance_id>/<port_id>

variable "server_id" {
  type = string
}

data "openstack_networking_network_v2" "storage" {
  name = "storage"
}

resource "openstack_compute_interface_attach_v2" "storage" {
  instance_id = var.server_id
  network_id  = data.openstack_networking_network_v2.storage.id
}
