resource "openstack_networking_subnetpool_v2" "teams" {
  name              = "teams"
  prefixes          = ["10.48.0.0/16"]
  default_prefixlen = 24
}

resource "openstack_networking_network_v2" "team" {
  name = "team"
}

resource "openstack_networking_subnet_v2" "team" {
  network_id    = openstack_networking_network_v2.team.id
  subnetpool_id = openstack_networking_subnetpool_v2.teams.id
}
