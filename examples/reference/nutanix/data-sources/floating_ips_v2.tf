data "nutanix_floating_ips_v2" "gateway" {
  filter = "name eq 'gateway'"
}

output "addresses" {
  value = data.nutanix_floating_ips_v2.gateway.floating_ips[*].floating_ip_value
}
