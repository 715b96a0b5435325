data "openstack_lb_pool_v2" "web" {
  name = "shop-web"
}

resource "openstack_lb_monitor_v2" "web" {
  pool_id     = data.openstack_lb_pool_v2.web.id
  type        = "HTTP"
  url_path    = "/health"
  delay       = 10
  timeout     = 5
  max_retries = 3
}
