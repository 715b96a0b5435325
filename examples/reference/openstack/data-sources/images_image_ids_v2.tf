data "openstack_images_image_ids_v2" "debian" {
  name_regex = "^debian-"
  properties = { os_distro = "debian" }
  sort       = "created_at:desc"
}

output "image_ids" {
  value = data.openstack_images_image_ids_v2.debian.ids
}
