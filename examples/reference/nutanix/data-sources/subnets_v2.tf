data "nutanix_subnets_v2" "primary" {
  filter = "name eq 'primary'"
}

output "subnet_ids" {
  value = data.nutanix_subnets_v2.primary.subnets[*].ext_id
}
