data "openstack_lb_loadbalancer_v2" "shop" {
  name = "shop"
}

output "address" {
  value = data.openstack_lb_loadbalancer_v2.shop.vip_address
}
