data "nutanix_hosts_v2" "for_search" {}

resource "nutanix_category_v2" "search" {
  key   = "Workload"
  value = "search"
}

resource "nutanix_host_category" "search" {
  host_ext_id     = data.nutanix_hosts_v2.for_search.host_entities[0].ext_id
  category_ext_id = nutanix_category_v2.search.id
}

resource "nutanix_vm_host_affinity_policy_v2" "search" {
  name            = "search-hosts"
  vm_categories   = [nutanix_category_v2.search.id]
  host_categories = [nutanix_host_category.search.category_ext_id]
}

resource "nutanix_vm_anti_affinity_policy_v2" "search" {
  name       = "search-apart"
  categories = [nutanix_category_v2.search.id]
}
