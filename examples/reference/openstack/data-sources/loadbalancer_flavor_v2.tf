data "openstack_loadbalancer_flavor_v2" "standard" {
  name = "standard"
}

output "flavor_id" {
  value = data.openstack_loadbalancer_flavor_v2.standard.id
}
