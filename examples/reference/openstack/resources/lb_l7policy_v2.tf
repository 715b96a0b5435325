data "openstack_lb_listener_v2" "http" {
  name = "shop-http"
}

resource "openstack_lb_l7policy_v2" "to_https" {
  listener_id        = data.openstack_lb_listener_v2.http.id
  action             = "REDIRECT_PREFIX"
  redirect_prefix    = "https://shop.example.com"
  redirect_http_code = 301
}

resource "openstack_lb_l7rule_v2" "every_path" {
  l7policy_id  = openstack_lb_l7policy_v2.to_https.id
  type         = "PATH"
  compare_type = "STARTS_WITH"
  value        = "/"
}
