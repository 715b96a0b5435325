data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}

resource "oxide_vpc_router" "edge" {
  vpc_id      = data.oxide_vpc.default.id
  name        = "edge"
  description = "Our own routes"
}
