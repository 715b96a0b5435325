data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_external_subnet" "services" {
  project_id  = data.oxide_project.demo.id
  name        = "services"
  description = "Addresses for containers"
  prefix_len  = 28
}
