data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

resource "openstack_lb_pool_v1" "web" {
  name      = "web"
  protocol  = "HTTP"
  lb_method = "ROUND_ROBIN"
  subnet_id = data.openstack_networking_subnet_v2.private.id
}

resource "openstack_lb_vip_v1" "web" {
  name        = "web"
  pool_id     = openstack_lb_pool_v1.web.id
  subnet_id   = data.openstack_networking_subnet_v2.private.id
  protocol    = "HTTP"
  port        = 80
  persistence = { type = "HTTP_COOKIE" }
}
