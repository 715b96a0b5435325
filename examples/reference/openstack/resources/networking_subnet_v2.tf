resource "openstack_networking_network_v2" "app" {
  name = "app"
}

resource "openstack_networking_subnet_v2" "app" {
  name            = "app-v4"
  network_id      = openstack_networking_network_v2.app.id
  cidr            = "10.2.0.0/24"
  dns_nameservers = ["192.0.2.53"]

  allocation_pool {
    start = "10.2.0.100"
    end   = "10.2.0.200"
  }
}
