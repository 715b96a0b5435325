# Import id: <port_id>

data "openstack_networking_port_v2" "appliance" {
  name = "appliance"
}

resource "openstack_networking_secgroup_v2" "monitored" {
  name = "monitored"
}

resource "openstack_networking_port_secgroup_associate_v2" "appliance" {
  port_id            = data.openstack_networking_port_v2.appliance.id
  security_group_ids = [openstack_networking_secgroup_v2.monitored.id]
}
