data "oxide_vpc_router" "system" {
  project_name = "demo"
  vpc_name     = "default"
  name         = "system"
}
