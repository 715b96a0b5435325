data "openstack_keymanager_container_v1" "registry" {
  name = "registry"
}

output "container_ref" {
  value = data.openstack_keymanager_container_v1.registry.container_ref
}
