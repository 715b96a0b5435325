# Import id: <l7policy_id>/<id>
data "openstack_lb_listener_v2" "http" {
  name = "shop-http"
}

resource "openstack_lb_l7policy_v2" "block" {
  listener_id = data.openstack_lb_listener_v2.http.id
  action      = "REJECT"
}

resource "openstack_lb_l7rule_v2" "internal" {
  l7policy_id  = openstack_lb_l7policy_v2.block.id
  type         = "PATH"
  compare_type = "STARTS_WITH"
  value        = "/internal"
}
