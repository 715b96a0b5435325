data "nutanix_category_key" "workload" {
  name = "Workload"
}

output "workloads" {
  value = data.nutanix_category_key.workload.values
}
