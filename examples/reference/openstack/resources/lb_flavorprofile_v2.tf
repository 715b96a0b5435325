# Runs as: admin

resource "openstack_lb_flavorprofile_v2" "single" {
  name          = "single"
  provider_name = "amphora"
  flavor_data   = jsonencode({ loadbalancer_topology = "SINGLE" })
}
