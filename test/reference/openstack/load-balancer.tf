# What the load balancer examples find by name.

resource "openstack_lb_loadbalancer_v2" "shop" {
  name          = "shop"
  vip_subnet_id = openstack_networking_subnet_v2.private.id
}

resource "openstack_lb_listener_v2" "shop" {
  name            = "shop-http"
  loadbalancer_id = openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  protocol_port   = 80
}

resource "openstack_lb_pool_v2" "shop" {
  name        = "shop-web"
  listener_id = openstack_lb_listener_v2.shop.id
  protocol    = "HTTP"
  lb_method   = "ROUND_ROBIN"
}
