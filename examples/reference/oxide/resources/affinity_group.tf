data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_affinity_group" "pipeline" {
  project_id  = data.oxide_project.demo.id
  name        = "pipeline"
  description = "Together on one sled"
  policy      = "allow"
}
