# Runs as: admin

resource "openstack_blockstorage_volume_type_v3" "clustered" {
  name        = "clustered"
  description = "For several servers at once"
  is_public   = true
  extra_specs = { multiattach = "<is> True" }
}
