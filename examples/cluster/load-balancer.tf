locals {
  services = {
    api     = { port = 6443, node_port = 6443 }
    ingress = { port = 443, node_port = 30443 }
  }

  backends = {
    api     = module.control_plane.members
    ingress = module.worker.members
  }
}

resource "openstack_lb_loadbalancer_v2" "main" {
  name          = var.name
  vip_subnet_id = openstack_networking_subnet_v2.main.id
}

resource "openstack_lb_listener_v2" "service" {
  for_each = local.services

  name            = "${var.name}-${each.key}"
  loadbalancer_id = openstack_lb_loadbalancer_v2.main.id
  protocol        = "TCP"
  protocol_port   = each.value.port
  allowed_cidrs   = [var.allowed_cidr, openstack_networking_subnet_v2.main.cidr]
}

resource "openstack_lb_pool_v2" "service" {
  for_each = local.services

  name        = "${var.name}-${each.key}"
  listener_id = openstack_lb_listener_v2.service[each.key].id
  protocol    = "TCP"
  lb_method   = "ROUND_ROBIN"
}

resource "openstack_lb_members_v2" "service" {
  for_each = local.services

  pool_id = openstack_lb_pool_v2.service[each.key].id

  dynamic "member" {
    for_each = local.backends[each.key]

    content {
      name          = member.value.name
      address       = member.value.address
      protocol_port = each.value.node_port
    }
  }
}

resource "openstack_lb_monitor_v2" "service" {
  for_each = local.services

  pool_id     = openstack_lb_pool_v2.service[each.key].id
  type        = "TCP"
  delay       = 10
  timeout     = 5
  max_retries = 3
}
