data "oxide_project" "this" {
  name = var.project
}

data "oxide_image" "system" {
  name = var.image
}

data "oxide_vpc_subnet" "default" {
  project_name = var.project
  vpc_name     = "default"
  name         = "default"
}

locals {
  gib     = pow(2, 30)
  servers = toset([for number in range(1, var.servers + 1) : "db${number}"])

  # Every server gets these after its boot disk, in this order.
  roles    = ["data", "wal", "backup"]
  size_gib = { data = 20, wal = 5, backup = 20 }

  data_disks = {
    for pair in setproduct(local.servers, local.roles) : join("-", pair) => local.size_gib[pair[1]]
  }
}

resource "oxide_disk" "boot" {
  for_each = local.servers

  project_id      = data.oxide_project.this.id
  name            = "${each.key}-boot"
  description     = "Operating system"
  size            = 10 * local.gib
  source_image_id = data.oxide_image.system.id
}

resource "oxide_disk" "data" {
  for_each = local.data_disks

  project_id  = data.oxide_project.this.id
  name        = each.key
  description = "Database storage"
  size        = each.value * local.gib
  block_size  = 4096
}

resource "oxide_instance" "database" {
  for_each = local.servers

  project_id       = data.oxide_project.this.id
  name             = each.key
  description      = "Database server"
  ncpus            = 2
  memory           = 4 * local.gib
  boot_disk_id     = oxide_disk.boot[each.key].id
  disk_attachments = [for role in local.roles : oxide_disk.data["${each.key}-${role}"].id]

  network_interfaces = [{
    name        = "net0"
    description = "Private network"
    vpc_id      = data.oxide_vpc_subnet.default.vpc_id
    subnet_id   = data.oxide_vpc_subnet.default.id
    ip_config   = { v4 = { ip = "auto" } }
  }]
}
