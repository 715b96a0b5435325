# Import id: <pool_id>/<id>
data "openstack_lb_pool_v2" "web" {
  name = "shop-web"
}

resource "openstack_lb_member_v2" "web" {
  pool_id       = data.openstack_lb_pool_v2.web.id
  address       = "10.0.0.21"
  protocol_port = 8080
}
