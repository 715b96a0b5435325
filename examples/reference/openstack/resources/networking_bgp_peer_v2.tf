# Runs as: admin

variable "bgp_password" {
  type      = string
  sensitive = true
}

resource "openstack_networking_bgp_peer_v2" "upstream" {
  name      = "upstream"
  peer_ip   = "192.0.2.1"
  remote_as = 64500
  auth_type = "md5"
  password  = var.bgp_password
}
