data "openstack_images_image_v2" "base" {
  name = var.image
}

resource "openstack_compute_instance_v2" "builder" {
  name        = "${var.name}-builder"
  image_id    = data.openstack_images_image_v2.base.id
  flavor_name = var.flavor

  # Other user data replaces the builder, and so bakes again. The last line makes another base image do that too.
  user_data = "${file("${path.module}/prepare.sh")}# ${data.openstack_images_image_v2.base.id}\n"

  network {
    uuid = openstack_networking_subnet_v2.main.network_id
  }

  # The script fetches packages.
  depends_on = [openstack_networking_router_interface_v2.main]

  # The script shuts the builder off, and it is to stay off.
  lifecycle {
    ignore_changes = [power_state]
  }
}

resource "openstack_compute_instance_snapshot_v2" "baked" {
  instance_id      = openstack_compute_instance_v2.builder.id
  name             = var.name
  wait_for_shutoff = true

  # The old image stays until the nodes have left it.
  lifecycle {
    create_before_destroy = true
  }
}
