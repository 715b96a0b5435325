variable "server_id" {
  type = string
}

data "openstack_compute_instance_v2" "bastion" {
  id = var.server_id
}

output "address" {
  value = data.openstack_compute_instance_v2.bastion.access_ip_v4
}
