resource "openstack_compute_floatingip_v2" "mail" {
  pool = "public"
}
