# Runs as: admin

resource "openstack_lb_flavorprofile_v2" "pair" {
  name          = "pair"
  provider_name = "amphora"
  flavor_data   = jsonencode({ loadbalancer_topology = "ACTIVE_STANDBY" })
}

resource "openstack_lb_flavor_v2" "redundant" {
  name              = "redundant"
  description       = "Survives the loss of a host"
  flavor_profile_id = openstack_lb_flavorprofile_v2.pair.id
}
