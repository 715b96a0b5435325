resource "openstack_sharedfilesystem_securityservice_v2" "office" {
  name     = "office"
  type     = "active_directory"
  domain   = "office.example.com"
  dns_ip   = "10.0.0.53"
  user     = "share-joiner"
  password = "change-me"
}
