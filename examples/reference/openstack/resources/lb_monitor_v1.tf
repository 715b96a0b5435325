resource "openstack_lb_monitor_v1" "http" {
  type        = "HTTP"
  url_path    = "/health"
  delay       = 10
  timeout     = 5
  max_retries = 3
}
