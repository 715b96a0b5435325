data "oxide_project" "demo" {
  name = "demo"
}

data "oxide_images" "demo" {
  project_id = data.oxide_project.demo.id
}
