data "openstack_lb_loadbalancer_v2" "shop" {
  name = "shop"
}

resource "openstack_lb_pool_v2" "checkout" {
  name            = "checkout"
  loadbalancer_id = data.openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  lb_method       = "LEAST_CONNECTIONS"

  persistence {
    type        = "APP_COOKIE"
    cookie_name = "session"
  }
}
