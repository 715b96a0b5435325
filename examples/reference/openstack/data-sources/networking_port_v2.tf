data "openstack_networking_port_v2" "ingress" {
  name = "ingress"
}

output "addresses" {
  value = data.openstack_networking_port_v2.ingress.all_fixed_ips
}
