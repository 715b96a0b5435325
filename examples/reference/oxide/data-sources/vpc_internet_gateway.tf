data "oxide_vpc_internet_gateway" "default" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "default"
}
