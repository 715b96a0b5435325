data "oxide_project" "demo" {
  name = "demo"
}
