data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_floating_ip" "www" {
  project_id  = data.oxide_project.demo.id
  name        = "www"
  description = "The site's address"
  ip_version  = "v4"
}
