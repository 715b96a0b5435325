data "openstack_sharedfilesystem_share_v2" "media" {
  name = "media"
}

output "mount_path" {
  value = data.openstack_sharedfilesystem_share_v2.media.export_locations[0].path
}
