data "openstack_networking_addressscope_v2" "campus" {
  name = "campus"
}

output "id" {
  value = data.openstack_networking_addressscope_v2.campus.id
}
