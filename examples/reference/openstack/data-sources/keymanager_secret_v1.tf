data "openstack_keymanager_secret_v1" "token" {
  name = "registry-token"
}

output "secret_ref" {
  value = data.openstack_keymanager_secret_v1.token.secret_ref
}
