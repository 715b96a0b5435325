resource "openstack_sharedfilesystem_share_v2" "uploads" {
  name        = "uploads"
  share_proto = "NFS"
  size        = 20
}

output "mount_path" {
  value = openstack_sharedfilesystem_share_v2.uploads.export_locations[0].path
}
