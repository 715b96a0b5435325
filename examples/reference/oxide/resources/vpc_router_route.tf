data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}

resource "oxide_vpc_router" "office" {
  vpc_id      = data.oxide_vpc.default.id
  name        = "office"
  description = "Our own routes"
}

resource "oxide_vpc_router_route" "office" {
  vpc_router_id = oxide_vpc_router.office.id
  name          = "office"
  description   = "Through the VPN server"
  destination   = { type = "ip_net", value = "192.168.0.0/16" }
  target        = { type = "ip", value = "172.30.0.10" }
}
