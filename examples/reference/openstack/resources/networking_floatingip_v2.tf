resource "openstack_networking_floatingip_v2" "mail" {
  pool        = "public"
  description = "The mail server's address"
}
