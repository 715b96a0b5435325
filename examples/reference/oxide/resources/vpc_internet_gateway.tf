data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}

resource "oxide_vpc_internet_gateway" "partners" {
  vpc_id      = data.oxide_vpc.default.id
  name        = "partners"
  description = "The way to our partners"
}
