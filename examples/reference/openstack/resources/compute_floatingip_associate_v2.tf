# Import id: <floating_ip>/<instance_id>/

variable "server_id" {
  type = string
}

resource "openstack_compute_floatingip_v2" "bastion" {
  pool = "public"
}

resource "openstack_compute_floatingip_associate_v2" "bastion" {
  floating_ip = openstack_compute_floatingip_v2.bastion.address
  instance_id = var.server_id
}
