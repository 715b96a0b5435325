data "nutanix_vm_anti_affinity_policies_v2" "all" {}

output "names" {
  value = data.nutanix_vm_anti_affinity_policies_v2.all.policies[*].name
}
