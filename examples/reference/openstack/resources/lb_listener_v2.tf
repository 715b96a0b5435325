data "openstack_lb_loadbalancer_v2" "shop" {
  name = "shop"
}

resource "openstack_lb_listener_v2" "admin" {
  loadbalancer_id = data.openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  protocol_port   = 8080
  allowed_cidrs   = ["10.0.0.0/8"]
  insert_headers  = { X-Forwarded-For = "true" }
}
