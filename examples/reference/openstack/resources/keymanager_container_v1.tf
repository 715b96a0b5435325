data "openstack_keymanager_secret_v1" "token" {
  name = "registry-token"
}

resource "openstack_keymanager_container_v1" "deployment" {
  name = "deployment"
  type = "generic"

  secret_refs {
    name       = "registry"
    secret_ref = data.openstack_keymanager_secret_v1.token.secret_ref
  }
}
