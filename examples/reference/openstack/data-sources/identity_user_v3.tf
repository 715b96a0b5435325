# Runs as: admin

data "openstack_identity_user_v3" "ada" {
  name = "ada"
}

output "user_id" {
  value = data.openstack_identity_user_v3.ada.id
}
