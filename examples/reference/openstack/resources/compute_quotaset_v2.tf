# Import id: <project_id>/<region>
# Runs as: admin

resource "openstack_identity_project_v3" "analytics" {
  name = "analytics"
}

resource "openstack_compute_quotaset_v2" "analytics" {
  project_id = openstack_identity_project_v3.analytics.id
  instances  = 100
  cores      = 400
  ram        = 1048576
}
