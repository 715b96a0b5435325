data "openstack_networking_floatingip_v2" "vpn" {
  description = "VPN"
}

output "address" {
  value = data.openstack_networking_floatingip_v2.vpn.address
}
