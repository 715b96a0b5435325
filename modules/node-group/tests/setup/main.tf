terraform {
  required_providers {
    openstack = {
      source = "freehold.internal/freehold/openstack"
    }
  }
}

data "openstack_images_image_v2" "tiny" {
  name = "tiny"
}

resource "openstack_networking_network_v2" "test" {
  name = "node-group-test"
}

resource "openstack_networking_subnet_v2" "test" {
  network_id = openstack_networking_network_v2.test.id
  cidr       = "10.9.0.0/24"
}

output "image_id" {
  value = data.openstack_images_image_v2.tiny.id
}

output "network_id" {
  value = openstack_networking_subnet_v2.test.network_id
}
