ephemeral "openstack_identity_token_v3" "current" {}

# Any provider that takes a Keystone token can share the login.
provider "openstack" {
  alias = "by_token"
  token = ephemeral.openstack_identity_token_v3.current.token
}

data "openstack_networking_network_v2" "public" {
  provider = openstack.by_token
  name     = "public"
}
