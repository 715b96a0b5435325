data "openstack_lb_listener_v2" "http" {
  name = "shop-http"
}

output "default_pool_id" {
  value = data.openstack_lb_listener_v2.http.default_pool_id
}
