data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_vpc" "backend" {
  project_id  = data.oxide_project.demo.id
  name        = "backend"
  description = "A private network"
  dns_name    = "backend"
}
