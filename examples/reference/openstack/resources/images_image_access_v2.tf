# Import id: <image_id>/<member_id>

resource "openstack_images_image_v2" "base" {
  name             = "base"
  local_file_path  = pathexpand("~/images/appliance.raw")
  container_format = "bare"
  disk_format      = "raw"
  visibility       = "shared"
}

resource "openstack_images_image_access_v2" "partner" {
  image_id  = openstack_images_image_v2.base.id
  member_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}
