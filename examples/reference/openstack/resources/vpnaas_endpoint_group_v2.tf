resource "openstack_vpnaas_endpoint_group_v2" "office" {
  name      = "office"
  type      = "cidr"
  endpoints = ["172.16.0.0/24", "172.16.8.0/22"]

  lifecycle {
    create_before_destroy = true
  }
}
