data "nutanix_subnets_v2" "primary" {
  filter = "name eq 'primary'"
}

data "nutanix_subnet_v2" "primary" {
  ext_id = data.nutanix_subnets_v2.primary.subnets[0].ext_id
}

output "cidr" {
  value = data.nutanix_subnet_v2.primary.ip_prefix
}
