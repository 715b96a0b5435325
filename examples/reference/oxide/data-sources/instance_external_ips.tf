data "oxide_vpc_subnet" "default" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "default"
}

data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_instance" "bastion" {
  project_id   = data.oxide_project.demo.id
  name         = "bastion"
  description  = "The way in"
  ncpus        = 1
  memory       = pow(2, 30)
  external_ips = { ephemeral = [{ ip_version = "v4" }] }

  network_interfaces = [{
    name        = "net0"
    description = "The primary interface"
    vpc_id      = data.oxide_vpc_subnet.default.vpc_id
    subnet_id   = data.oxide_vpc_subnet.default.id
    ip_config   = { v4 = { ip = "auto" } }
  }]
}

data "oxide_instance_external_ips" "bastion" {
  instance_id = oxide_instance.bastion.id
}
