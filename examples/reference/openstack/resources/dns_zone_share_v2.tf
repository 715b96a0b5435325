# Import id: <zone_id>/<id>

resource "openstack_dns_zone_v2" "apps" {
  name  = "apps.example."
  email = "hostmaster@apps.example"
}

resource "openstack_dns_zone_share_v2" "team" {
  zone_id           = openstack_dns_zone_v2.apps.id
  target_project_id = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}
