# Import id: <project_id>/<region>
# Runs as: admin

resource "openstack_dns_quota_v2" "team" {
  project_id      = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
  zones           = 25
  zone_recordsets = 2000
  zone_records    = 4000
}
