data "nutanix_floating_ips" "first" {
  metadata {
    length = 1
  }
}

output "address" {
  value = data.nutanix_floating_ips.first.entities[0].status[0].resources[0].floating_ip
}
