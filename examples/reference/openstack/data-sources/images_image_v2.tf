data "openstack_images_image_v2" "debian" {
  name_regex  = "^debian-"
  most_recent = true
}

output "image_id" {
  value = data.openstack_images_image_v2.debian.id
}
