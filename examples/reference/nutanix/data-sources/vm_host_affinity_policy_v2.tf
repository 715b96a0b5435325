data "nutanix_vm_host_affinity_policies_v2" "search" {
  filter = "name eq 'search-hosts'"
}

data "nutanix_vm_host_affinity_policy_v2" "search" {
  ext_id = one(data.nutanix_vm_host_affinity_policies_v2.search.policies).ext_id
}

output "allowed_hosts" {
  value = data.nutanix_vm_host_affinity_policy_v2.search.num_hosts
}
