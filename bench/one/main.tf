# One resource, for timing what any run costs.
terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack" }
  }
}

resource "openstack_networking_network_v2" "one" {
  name = "one"
}
