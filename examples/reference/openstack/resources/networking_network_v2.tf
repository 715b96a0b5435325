resource "openstack_networking_network_v2" "backend" {
  name = "backend"
  tags = ["staging"]
}
