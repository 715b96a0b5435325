data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

resource "openstack_lb_pool_v1" "web" {
  name      = "web"
  protocol  = "HTTP"
  lb_method = "ROUND_ROBIN"
  subnet_id = data.openstack_networking_subnet_v2.private.id

  member {
    address = "10.0.0.21"
    port    = 8080
  }
}
