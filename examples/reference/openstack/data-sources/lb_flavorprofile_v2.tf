# Runs as: admin

data "openstack_lb_flavorprofile_v2" "standard" {
  name = "standard"
}

output "settings" {
  value = data.openstack_lb_flavorprofile_v2.standard.flavor_data
}
