data "oxide_project" "demo" {
  name = "demo"
}

data "oxide_image" "tiny" {
  name = "tiny"
}

data "oxide_vpc_subnet" "default" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "default"
}

resource "oxide_disk" "boot" {
  project_id      = data.oxide_project.demo.id
  name            = "web-boot"
  description     = "The operating system"
  size            = 20 * pow(2, 30)
  source_image_id = data.oxide_image.tiny.id
}

resource "oxide_disk" "data" {
  project_id  = data.oxide_project.demo.id
  name        = "web-data"
  description = "The site's files"
  size        = 10 * pow(2, 30)
  block_size  = 4096
}

resource "oxide_instance" "web" {
  project_id       = data.oxide_project.demo.id
  name             = "web"
  description      = "A web server"
  ncpus            = 2
  memory           = 4 * pow(2, 30)
  boot_disk_id     = oxide_disk.boot.id
  disk_attachments = [oxide_disk.data.id]

  network_interfaces = [{
    name        = "net0"
    description = "The primary interface"
    vpc_id      = data.oxide_vpc_subnet.default.vpc_id
    subnet_id   = data.oxide_vpc_subnet.default.id
    ip_config   = { v4 = { ip = "auto" } }
  }]

  external_ips = {
    ephemeral = [{ ip_version = "v4" }]
  }
}
