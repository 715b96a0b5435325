data "nutanix_vpcs_v2" "shop" {
  filter = "name eq 'shop'"
}

output "vpc_ids" {
  value = data.nutanix_vpcs_v2.shop.vpcs[*].ext_id
}
