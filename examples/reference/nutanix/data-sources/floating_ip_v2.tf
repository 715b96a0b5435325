data "nutanix_floating_ips_v2" "gateway" {
  filter = "name eq 'gateway'"
}

data "nutanix_floating_ip_v2" "gateway" {
  ext_id = data.nutanix_floating_ips_v2.gateway.floating_ips[0].ext_id
}

output "address" {
  value = data.nutanix_floating_ip_v2.gateway.floating_ip[0].ipv4[0].value
}
