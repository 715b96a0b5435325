# Import id: <host_ext_id>/<category_ext_id>
data "nutanix_hosts_v2" "all" {}

resource "nutanix_category_v2" "rack" {
  key   = "Rack"
  value = "r12"
}

resource "nutanix_host_category" "rack" {
  host_ext_id     = data.nutanix_hosts_v2.all.host_entities[0].ext_id
  category_ext_id = nutanix_category_v2.rack.id
}
