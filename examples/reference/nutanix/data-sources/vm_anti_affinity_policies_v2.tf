data "nutanix_vm_anti_affinity_policies_v2" "search" {
  filter = "startswith(name, 'search-')"
}

output "names" {
  value = data.nutanix_vm_anti_affinity_policies_v2.search.policies[*].name
}
