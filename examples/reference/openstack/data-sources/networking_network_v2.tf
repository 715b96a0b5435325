data "openstack_networking_network_v2" "public" {
  name     = "public"
  external = true
}

output "network_id" {
  value = data.openstack_networking_network_v2.public.id
}
