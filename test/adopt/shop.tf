# A project with something of everything that is adopted, in the incumbent's terms.
variable "domain" {}

data "openstack_networking_network_v2" "public" {
  name = "public"
}

data "openstack_images_image_v2" "tiny" {
  name = "tiny"
}

data "openstack_networking_secgroup_v2" "default" {
  name       = "default"
  depends_on = [openstack_networking_network_v2.shop]
}

resource "openstack_networking_network_v2" "shop" {
  name = "Shop network"
  tags = ["shop"]
}

resource "openstack_networking_subnet_v2" "front" {
  name            = "front"
  network_id      = openstack_networking_network_v2.shop.id
  cidr            = "10.1.0.0/24"
  dns_nameservers = ["192.0.2.53", "192.0.2.1"]
}

resource "openstack_networking_network_v2" "storage" {
  name                  = "storage"
  mtu                   = 1400
  port_security_enabled = false
}

resource "openstack_networking_subnet_v2" "storage" {
  network_id  = openstack_networking_network_v2.storage.id
  cidr        = "10.2.0.0/24"
  no_gateway  = true
  enable_dhcp = false
  allocation_pool {
    start = "10.2.0.100"
    end   = "10.2.0.200"
  }
}

resource "openstack_networking_subnet_route_v2" "office" {
  subnet_id        = openstack_networking_subnet_v2.front.id
  destination_cidr = "10.9.0.0/16"
  next_hop         = "10.1.0.9"
}

resource "openstack_networking_router_v2" "edge" {
  name                = "edge"
  external_network_id = data.openstack_networking_network_v2.public.id
}

resource "openstack_networking_router_interface_v2" "front" {
  router_id = openstack_networking_router_v2.edge.id
  subnet_id = openstack_networking_subnet_v2.front.id
}

resource "openstack_networking_router_route_v2" "office" {
  router_id        = openstack_networking_router_interface_v2.front.router_id
  destination_cidr = "10.9.0.0/16"
  next_hop         = "10.1.0.9"
}

resource "openstack_networking_secgroup_v2" "web" {
  name        = "web"
  description = "Open to the world"
}

resource "openstack_networking_secgroup_v2" "db" {
  name                 = "db"
  description          = "No way out"
  delete_default_rules = true
}

resource "openstack_networking_secgroup_rule_v2" "https" {
  for_each          = toset(["192.0.2.0/24", "198.51.100.0/24"])
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 443
  port_range_max    = 443
  remote_ip_prefix  = each.key
}

resource "openstack_networking_secgroup_rule_v2" "postgres" {
  security_group_id = openstack_networking_secgroup_v2.db.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 5432
  port_range_max    = 5432
  remote_group_id   = openstack_networking_secgroup_v2.web.id
}

resource "openstack_networking_secgroup_rule_v2" "ping" {
  security_group_id = data.openstack_networking_secgroup_v2.default.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "icmp"
}

resource "openstack_networking_port_v2" "db" {
  name               = "db"
  network_id         = openstack_networking_network_v2.shop.id
  security_group_ids = [openstack_networking_secgroup_v2.db.id]
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.front.id
    ip_address = "10.1.0.250"
  }
  allowed_address_pairs {
    ip_address = "10.1.0.251"
  }
}

resource "openstack_compute_keypair_v2" "deploy" {
  name       = "deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGZyZWVob2xkIHRlc3Qga2V5IDAxMjM0NTY3ODlhYmNk deploy"
}

resource "openstack_compute_servergroup_v2" "web" {
  name     = "web"
  policies = ["anti-affinity"]
}

resource "openstack_compute_instance_v2" "web" {
  name            = "web-1"
  flavor_name     = "m1.tiny"
  image_name      = "tiny"
  key_pair        = openstack_compute_keypair_v2.deploy.name
  security_groups = [openstack_networking_secgroup_v2.web.name, "default"]
  user_data       = "#cloud-config\npassword: hunter2-in-user-data\n"
  metadata        = { role = "web", db_password = "hunter2-in-metadata" }
  tags            = ["shop"]
  network {
    uuid = openstack_networking_subnet_v2.front.network_id
  }
  scheduler_hints {
    group = openstack_compute_servergroup_v2.web.id
  }
}

resource "openstack_blockstorage_volume_v3" "db_root" {
  name     = "db-root"
  size     = 1
  image_id = data.openstack_images_image_v2.tiny.id
}

resource "openstack_compute_instance_v2" "db" {
  name        = "db"
  flavor_name = "m1.small"
  network {
    port = openstack_networking_port_v2.db.id
  }
  block_device {
    source_type      = "volume"
    destination_type = "volume"
    uuid             = openstack_blockstorage_volume_v3.db_root.id
  }
}

resource "openstack_compute_instance_v2" "batch" {
  name        = "batch"
  flavor_name = "m1.tiny"
  power_state = "shutoff"
  network {
    uuid = openstack_networking_subnet_v2.front.network_id
  }
  block_device {
    source_type           = "image"
    destination_type      = "volume"
    uuid                  = data.openstack_images_image_v2.tiny.id
    volume_size           = 2
    delete_on_termination = true
  }
}

resource "openstack_blockstorage_volume_v3" "data" {
  name     = "db-data"
  size     = 3
  metadata = { backup = "nightly" }
}

resource "openstack_compute_volume_attach_v2" "data" {
  instance_id = openstack_compute_instance_v2.db.id
  volume_id   = openstack_blockstorage_volume_v3.data.id
}

data "openstack_networking_port_v2" "web" {
  device_id = openstack_compute_instance_v2.web.id
}

resource "openstack_networking_floatingip_v2" "web" {
  pool       = "public"
  port_id    = data.openstack_networking_port_v2.web.id
  depends_on = [openstack_networking_router_interface_v2.front]
}

resource "openstack_lb_loadbalancer_v2" "shop" {
  name          = "shop"
  vip_subnet_id = openstack_networking_subnet_v2.front.id
  tags          = ["shop"]
}

resource "openstack_networking_floatingip_v2" "shop" {
  pool       = "public"
  port_id    = openstack_lb_loadbalancer_v2.shop.vip_port_id
  depends_on = [openstack_networking_router_interface_v2.front]
}

resource "openstack_lb_listener_v2" "http" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  protocol_port   = 80
  insert_headers  = { X-Forwarded-For = "true" }
}

resource "openstack_lb_pool_v2" "web" {
  name        = "web"
  listener_id = openstack_lb_listener_v2.http.id
  protocol    = "HTTP"
  lb_method   = "ROUND_ROBIN"
  persistence {
    type = "SOURCE_IP"
  }
}

resource "openstack_lb_pool_v2" "api" {
  name            = "api"
  loadbalancer_id = openstack_lb_loadbalancer_v2.shop.id
  protocol        = "HTTP"
  lb_method       = "LEAST_CONNECTIONS"
}

resource "openstack_lb_member_v2" "web" {
  name          = "web-1"
  pool_id       = openstack_lb_pool_v2.web.id
  address       = openstack_compute_instance_v2.web.access_ip_v4
  protocol_port = 8080
  weight        = 5
}

resource "openstack_lb_monitor_v2" "web" {
  pool_id     = openstack_lb_pool_v2.web.id
  type        = "HTTP"
  delay       = 10
  timeout     = 5
  max_retries = 2
  url_path    = "/health"
}

resource "openstack_lb_l7policy_v2" "api" {
  name             = "api"
  listener_id      = openstack_lb_listener_v2.http.id
  action           = "REDIRECT_TO_POOL"
  redirect_pool_id = openstack_lb_pool_v2.api.id
}

resource "openstack_lb_l7rule_v2" "api" {
  l7policy_id  = openstack_lb_l7policy_v2.api.id
  type         = "PATH"
  compare_type = "STARTS_WITH"
  value        = "/api"
}

resource "openstack_fw_rule_v2" "telnet" {
  name             = "no telnet"
  protocol         = "tcp"
  action           = "reject"
  destination_port = "23"
}

resource "openstack_fw_policy_v2" "edge" {
  name  = "edge"
  rules = [openstack_fw_rule_v2.telnet.id]
}

resource "openstack_fw_group_v2" "edge" {
  name                       = "edge"
  ingress_firewall_policy_id = openstack_fw_policy_v2.edge.id
  ports                      = [openstack_networking_router_interface_v2.front.port_id]
}

resource "openstack_dns_zone_v2" "shop" {
  name  = "${var.domain}.example."
  email = "dns@shop.example"
}

resource "openstack_dns_recordset_v2" "www" {
  zone_id = openstack_dns_zone_v2.shop.id
  name    = "www.${openstack_dns_zone_v2.shop.name}"
  type    = "A"
  ttl     = 60
  records = [openstack_networking_floatingip_v2.shop.address]
}

resource "openstack_dns_recordset_v2" "spf" {
  zone_id = openstack_dns_zone_v2.shop.id
  name    = "www.${openstack_dns_zone_v2.shop.name}"
  type    = "TXT"
  records = ["\"v=spf1 exists:%%{i}.example -all\""]
}

resource "openstack_objectstorage_container_v1" "assets" {
  name               = "assets"
  container_read     = ".r:*"
  container_sync_key = "hunter2-in-sync-key"
  metadata           = { owner = "shop", temp-url-key = "hunter2-in-url-key" }
}
