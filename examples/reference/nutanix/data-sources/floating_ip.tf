data "nutanix_floating_ips_v2" "gateway" {
  filter = "name eq 'gateway'"
}

data "nutanix_floating_ip" "gateway" {
  floating_ip_uuid = data.nutanix_floating_ips_v2.gateway.floating_ips[0].ext_id
}

output "address" {
  value = data.nutanix_floating_ip.gateway.status[0].resources[0].floating_ip
}
