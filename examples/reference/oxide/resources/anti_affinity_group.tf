data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_anti_affinity_group" "replicas" {
  project_id  = data.oxide_project.demo.id
  name        = "replicas"
  description = "Apart on different sleds"
  policy      = "allow"
}
