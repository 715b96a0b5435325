data "nutanix_categories_v2" "workloads" {
  filter = "key eq 'Workload'"
}

output "category_ids" {
  value = { for category in data.nutanix_categories_v2.workloads.categories : category.value => category.ext_id }
}
