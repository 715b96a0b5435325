resource "openstack_networking_network_v2" "files" {
  name = "files"
}

resource "openstack_networking_subnet_v2" "files" {
  network_id = openstack_networking_network_v2.files.id
  cidr       = "10.40.0.0/24"
}

resource "openstack_sharedfilesystem_sharenetwork_v2" "files" {
  name              = "files"
  neutron_net_id    = openstack_networking_network_v2.files.id
  neutron_subnet_id = openstack_networking_subnet_v2.files.id
}
