variable "pre_shared_key" {
  type      = string
  sensitive = true
}

data "openstack_networking_router_v2" "gateway" {
  name = "gateway"
}

data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

resource "openstack_vpnaas_ike_policy_v2" "office" {
  ike_version          = "v2"
  auth_algorithm       = "sha256"
  encryption_algorithm = "aes-256"
  pfs                  = "group14"
}

resource "openstack_vpnaas_ipsec_policy_v2" "office" {
  auth_algorithm       = "sha256"
  encryption_algorithm = "aes-256"
  pfs                  = "group14"
}

resource "openstack_vpnaas_service_v2" "gateway" {
  router_id = data.openstack_networking_router_v2.gateway.id
  subnet_id = data.openstack_networking_subnet_v2.private.id
}

resource "openstack_vpnaas_site_connection_v2" "office" {
  name           = "office"
  vpnservice_id  = openstack_vpnaas_service_v2.gateway.id
  ikepolicy_id   = openstack_vpnaas_ike_policy_v2.office.id
  ipsecpolicy_id = openstack_vpnaas_ipsec_policy_v2.office.id
  peer_address   = "203.0.113.10"
  peer_id        = "203.0.113.10"
  peer_cidrs     = ["172.16.0.0/24"]
  psk            = var.pre_shared_key

  dpd {
    action = "restart"
  }
}
