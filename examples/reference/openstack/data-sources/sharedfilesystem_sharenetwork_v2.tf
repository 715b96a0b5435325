data "openstack_sharedfilesystem_sharenetwork_v2" "storage" {
  name = "storage"
}

output "share_network_id" {
  value = data.openstack_sharedfilesystem_sharenetwork_v2.storage.id
}
