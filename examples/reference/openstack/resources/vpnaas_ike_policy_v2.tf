resource "openstack_vpnaas_ike_policy_v2" "modern" {
  name                 = "modern"
  ike_version          = "v2"
  auth_algorithm       = "sha256"
  encryption_algorithm = "aes-256"
  pfs                  = "group14"

  lifetime {
    value = 28800
  }
}
