data "nutanix_categories_v2" "search" {
  filter = "key eq 'Workload' and value eq 'search'"
}

data "nutanix_category_v2" "search" {
  ext_id = one(data.nutanix_categories_v2.search.categories).ext_id
  expand = "associations"
}

output "uses" {
  value = data.nutanix_category_v2.search.associations
}
