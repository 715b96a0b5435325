data "oxide_project" "demo" {
  name = "demo"
}

data "oxide_image" "tiny" {
  name = "tiny"
}

resource "oxide_disk" "blank" {
  project_id  = data.oxide_project.demo.id
  name        = "scratch"
  description = "An empty disk of 10 GiB"
  size        = 10 * pow(2, 30)
  block_size  = 4096
}

resource "oxide_disk" "from_image" {
  project_id      = data.oxide_project.demo.id
  name            = "system"
  description     = "A disk to boot from"
  size            = 20 * pow(2, 30)
  source_image_id = data.oxide_image.tiny.id
}
