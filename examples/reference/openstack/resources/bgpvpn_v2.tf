# Runs as: admin

resource "openstack_bgpvpn_v2" "wan" {
  name          = "wan"
  route_targets = ["64512:100"]
  project_id    = "5f0c1d6e8a7b4c3d9e2f1a0b6c7d8e9f"
}
