# Import id: <flavor_id>/<tenant_id>
# Runs as: admin

resource "openstack_identity_project_v3" "research" {
  name = "research"
}

resource "openstack_compute_flavor_v2" "large" {
  name  = "r1.large"
  vcpus = 16
  ram   = 262144
  disk  = 40
}

resource "openstack_compute_flavor_access_v2" "research" {
  flavor_id = openstack_compute_flavor_v2.large.id
  tenant_id = openstack_identity_project_v3.research.id
}
