data "nutanix_subnet" "primary" {
  subnet_name = "primary"

  additional_filter {
    name   = "cluster_name"
    values = ["cluster-a"]
  }
}

output "subnet_id" {
  value = data.nutanix_subnet.primary.id
}
