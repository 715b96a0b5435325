resource "openstack_keymanager_secret_v1" "registry" {
  name                 = "registry-token"
  payload              = "not-a-real-token"
  payload_content_type = "text/plain"
}

resource "openstack_keymanager_container_v1" "registry" {
  name = "registry"
  type = "generic"

  secret_refs {
    name       = "token"
    secret_ref = openstack_keymanager_secret_v1.registry.secret_ref
  }
}

output "database_password" {
  value = "not-a-real-password"
}
