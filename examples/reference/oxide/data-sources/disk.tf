data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_disk" "archive" {
  project_id  = data.oxide_project.demo.id
  name        = "archive"
  description = "Old records"
  size        = pow(2, 30)
  block_size  = 4096
}

data "oxide_disk" "archive" {
  project_name = "demo"
  name         = oxide_disk.archive.name
}
