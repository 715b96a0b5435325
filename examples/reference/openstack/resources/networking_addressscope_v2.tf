resource "openstack_networking_addressscope_v2" "labs" {
  name = "labs"
}

resource "openstack_networking_subnetpool_v2" "labs" {
  name             = "labs"
  address_scope_id = openstack_networking_addressscope_v2.labs.id
  prefixes         = ["10.32.0.0/16"]
}
