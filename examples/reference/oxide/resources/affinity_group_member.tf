# Import id: <group_id>/<instance_id>

data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_affinity_group" "cache" {
  project_id  = data.oxide_project.demo.id
  name        = "cache"
  description = "Together on one sled"
  policy      = "allow"
}

resource "oxide_instance" "cache" {
  project_id      = data.oxide_project.demo.id
  name            = "cache"
  description     = "A server"
  ncpus           = 1
  memory          = pow(2, 30)
  start_on_create = false
}

resource "oxide_affinity_group_member" "cache" {
  group_id    = oxide_affinity_group.cache.id
  instance_id = oxide_instance.cache.id
}
