# Import id: <group_id>/<instance_id>

data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_anti_affinity_group" "resolvers" {
  project_id  = data.oxide_project.demo.id
  name        = "resolvers"
  description = "Apart on different sleds"
  policy      = "allow"
}

resource "oxide_instance" "resolver" {
  project_id      = data.oxide_project.demo.id
  name            = "resolver"
  description     = "A server"
  ncpus           = 1
  memory          = pow(2, 30)
  start_on_create = false
}

resource "oxide_anti_affinity_group_member" "resolver" {
  group_id    = oxide_anti_affinity_group.resolvers.id
  instance_id = oxide_instance.resolver.id
}
