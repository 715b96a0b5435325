data "oxide_vpc_firewall_rules" "default" {
  project_name = "demo"
  vpc_name     = "default"
}
