resource "openstack_vpnaas_ipsec_policy_v2" "modern" {
  name                 = "modern"
  auth_algorithm       = "sha256"
  encryption_algorithm = "aes-256"
  pfs                  = "group14"
}
