resource "openstack_keymanager_order_v1" "backups" {
  type = "key"

  meta {
    name       = "backup-key"
    algorithm  = "aes"
    bit_length = 256
    mode       = "cbc"
  }
}
