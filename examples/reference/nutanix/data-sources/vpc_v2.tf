data "nutanix_vpcs_v2" "shop" {
  filter = "name eq 'shop'"
}

data "nutanix_vpc_v2" "shop" {
  ext_id = data.nutanix_vpcs_v2.shop.vpcs[0].ext_id
}

output "snat_ip" {
  value = data.nutanix_vpc_v2.shop.snat_ips[0].ipv4[0].value
}
