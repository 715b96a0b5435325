data "openstack_lb_pool_v2" "web" {
  name = "shop-web"
}

output "method" {
  value = data.openstack_lb_pool_v2.web.lb_method
}
