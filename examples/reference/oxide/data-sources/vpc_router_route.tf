data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}

resource "oxide_vpc_router" "branch" {
  vpc_id      = data.oxide_vpc.default.id
  name        = "branch"
  description = "Our own routes"
}

resource "oxide_vpc_router_route" "branch" {
  vpc_router_id = oxide_vpc_router.branch.id
  name          = "branch"
  description   = "Through the VPN server"
  destination   = { type = "ip_net", value = "192.168.0.0/16" }
  target        = { type = "ip", value = "172.30.0.10" }
}

data "oxide_vpc_router_route" "branch" {
  project_name    = "demo"
  vpc_name        = "default"
  vpc_router_name = oxide_vpc_router.branch.name
  name            = oxide_vpc_router_route.branch.name
}
