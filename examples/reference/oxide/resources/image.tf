data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_disk" "golden" {
  project_id  = data.oxide_project.demo.id
  name        = "golden"
  description = "A disk to copy"
  size        = pow(2, 30)
  block_size  = 512
}

resource "oxide_snapshot" "golden" {
  project_id  = data.oxide_project.demo.id
  name        = "golden"
  description = "Before the upgrade"
  disk_id     = oxide_disk.golden.id
}

resource "oxide_image" "golden" {
  project_id         = data.oxide_project.demo.id
  name               = "golden"
  description        = "Our base system"
  os                 = "debian"
  version            = "13"
  source_snapshot_id = oxide_snapshot.golden.id
}
