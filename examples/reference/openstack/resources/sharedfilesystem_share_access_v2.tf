# Import id: <share_id>/<id>
data "openstack_sharedfilesystem_share_v2" "media" {
  name = "media"
}

resource "openstack_sharedfilesystem_share_access_v2" "web" {
  share_id     = data.openstack_sharedfilesystem_share_v2.media.id
  access_type  = "ip"
  access_to    = "10.0.0.0/24"
  access_level = "ro"
}
