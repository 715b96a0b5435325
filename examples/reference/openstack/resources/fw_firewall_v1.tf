data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

data "openstack_fw_policy_v1" "baseline" {
  name = "baseline"
}

resource "openstack_fw_firewall_v1" "edge" {
  name               = "edge"
  policy_id          = data.openstack_fw_policy_v1.baseline.id
  associated_routers = [data.openstack_networking_router_v2.gateway.id]
}
