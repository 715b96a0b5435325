data "openstack_compute_keypair_v2" "operator" {
  name = "operator"
}

output "public_key" {
  value = data.openstack_compute_keypair_v2.operator.public_key
}
