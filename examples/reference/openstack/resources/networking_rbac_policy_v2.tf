resource "openstack_networking_network_v2" "services" {
  name = "services"
}

resource "openstack_networking_rbac_policy_v2" "team" {
  object_type   = "network"
  object_id     = openstack_networking_network_v2.services.id
  action        = "access_as_shared"
  target_tenant = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}
