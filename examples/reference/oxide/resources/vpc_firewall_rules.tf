# Import id: <vpc_id>

data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_vpc" "frontend" {
  project_id  = data.oxide_project.demo.id
  name        = "frontend"
  description = "A private network"
  dns_name    = "frontend"
}

resource "oxide_vpc_firewall_rules" "frontend" {
  vpc_id = oxide_vpc.frontend.id
  rules = {
    https = {
      description = "HTTPS from anywhere"
      action      = "allow"
      direction   = "inbound"
      priority    = 100
      status      = "enabled"
      targets     = [{ type = "vpc", value = oxide_vpc.frontend.name }]
      filters     = { ports = ["443"], protocols = [{ type = "tcp" }] }
    }
  }
}
