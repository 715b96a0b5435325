resource "openstack_networking_secgroup_v2" "isolated" {
  name        = "isolated"
  description = "Allows nothing, in or out, until a rule does"

  # Neutron starts every group with rules that allow all egress.
  delete_default_rules = true
}
