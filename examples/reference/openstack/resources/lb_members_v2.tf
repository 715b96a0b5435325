# Import id: <pool_id>
data "openstack_lb_loadbalancer_v2" "shop" {
  name = "shop"
}

resource "openstack_lb_pool_v2" "search" {
  loadbalancer_id = data.openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  lb_method       = "ROUND_ROBIN"
}

resource "openstack_lb_members_v2" "search" {
  pool_id = openstack_lb_pool_v2.search.id

  member {
    address       = "10.0.0.31"
    protocol_port = 9200
  }

  member {
    address       = "10.0.0.32"
    protocol_port = 9200
    backup        = true
  }
}
