data "oxide_vpc" "default" {
  project_name = "demo"
  name         = "default"
}
