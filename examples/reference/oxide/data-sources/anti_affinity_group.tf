data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_anti_affinity_group" "brokers" {
  project_id  = data.oxide_project.demo.id
  name        = "brokers"
  description = "Apart on different sleds"
  policy      = "allow"
}

data "oxide_anti_affinity_group" "brokers" {
  project_name = "demo"
  name         = oxide_anti_affinity_group.brokers.name
}
