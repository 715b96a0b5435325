data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_floating_ip" "mail" {
  project_id  = data.oxide_project.demo.id
  name        = "mail"
  description = "The mail server's address"
  ip_version  = "v4"
}

data "oxide_floating_ip" "mail" {
  project_name = "demo"
  name         = oxide_floating_ip.mail.name
}
