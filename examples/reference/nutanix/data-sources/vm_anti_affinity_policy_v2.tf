data "nutanix_vm_anti_affinity_policies_v2" "search" {
  filter = "name eq 'search-apart'"
}

data "nutanix_vm_anti_affinity_policy_v2" "search" {
  ext_id = one(data.nutanix_vm_anti_affinity_policies_v2.search.policies).ext_id
}

output "category_ids" {
  value = data.nutanix_vm_anti_affinity_policy_v2.search.categories
}
