data "oxide_vpc_subnet" "default" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "default"
}
