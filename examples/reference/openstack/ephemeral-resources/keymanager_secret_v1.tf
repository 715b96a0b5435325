ephemeral "openstack_keymanager_secret_v1" "token" {
  name = "registry-token"
}

# An ephemeral value can go to a write-only argument, or to a provider's configuration.
resource "openstack_keymanager_secret_v1" "header" {
  name                 = "registry-header"
  payload_wo           = "Bearer ${ephemeral.openstack_keymanager_secret_v1.token.payload}"
  payload_wo_version   = 1
  payload_content_type = "text/plain"
}
