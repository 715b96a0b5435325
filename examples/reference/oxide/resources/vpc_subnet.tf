data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}

resource "oxide_vpc_subnet" "databases" {
  vpc_id      = data.oxide_vpc.default.id
  name        = "databases"
  description = "For database servers"
  ipv4_block  = "10.1.0.0/24"
}
