data "oxide_project" "demo" {
  name = "demo"
}

data "oxide_vpc_subnet" "default" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "default"
}

resource "oxide_instance" "node" {
  project_id  = data.oxide_project.demo.id
  name        = "node"
  description = "A server"
  ncpus       = 1
  memory      = pow(2, 30)
  network_interfaces = [{
    name        = "net0"
    description = "The primary interface"
    vpc_id      = data.oxide_vpc_subnet.default.vpc_id
    subnet_id   = data.oxide_vpc_subnet.default.id
    ip_config   = { v4 = { ip = "auto" } }
  }]
}

resource "oxide_external_subnet" "pods" {
  project_id  = data.oxide_project.demo.id
  name        = "pods"
  description = "Addresses for containers"
  prefix_len  = 28
}

resource "oxide_external_subnet_attachment" "pods" {
  external_subnet_id = oxide_external_subnet.pods.id
  instance_id        = oxide_instance.node.id
}
