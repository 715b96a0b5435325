data "openstack_networking_subnet_v2" "private" {
  name = "private-v4"
}

resource "openstack_lb_loadbalancer_v2" "blog" {
  name          = "blog"
  vip_subnet_id = data.openstack_networking_subnet_v2.private.id
}
