data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

data "openstack_networking_port_ids_v2" "interfaces" {
  device_id    = data.openstack_networking_router_v2.gateway.id
  device_owner = "network:router_interface"
}

data "openstack_fw_policy_v2" "baseline" {
  name = "baseline"
}

resource "openstack_fw_group_v2" "edge" {
  name                       = "edge"
  ingress_firewall_policy_id = data.openstack_fw_policy_v2.baseline.id
  egress_firewall_policy_id  = data.openstack_fw_policy_v2.baseline.id
  ports                      = data.openstack_networking_port_ids_v2.interfaces.ids
}
