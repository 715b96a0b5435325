# Runs as: admin

resource "openstack_compute_flavor_v2" "pinned" {
  name      = "c1.pinned"
  vcpus     = 8
  ram       = 16384
  disk      = 40
  is_public = true

  extra_specs = {
    "hw:cpu_policy" = "dedicated"
  }
}
