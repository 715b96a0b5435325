data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_affinity_group" "batch" {
  project_id  = data.oxide_project.demo.id
  name        = "batch"
  description = "Together on one sled"
  policy      = "allow"
}

data "oxide_affinity_group" "batch" {
  project_name = "demo"
  name         = oxide_affinity_group.batch.name
}
