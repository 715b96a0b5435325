resource "openstack_compute_instance_v2" "web" {
  name            = "web"
  image_name      = "debian-13"
  flavor_name     = "m1.small"
  key_pair        = "operator"
  security_groups = ["default"]
  metadata        = { role = "web" }

  network {
    name = "private"
  }
}

# A server that boots from a new volume, which outlives it.
data "openstack_images_image_v2" "debian" {
  name = "debian-13"
}

resource "openstack_compute_instance_v2" "database" {
  name        = "database"
  flavor_name = "m1.medium"

  block_device {
    source_type           = "image"
    uuid                  = data.openstack_images_image_v2.debian.id
    destination_type      = "volume"
    volume_size           = 40
    boot_index            = 0
    delete_on_termination = false
  }

  network {
    name = "private"
  }
}
