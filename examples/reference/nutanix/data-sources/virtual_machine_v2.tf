data "nutanix_virtual_machines_v2" "named" {
  filter = "name eq 'web-1'"
}

data "nutanix_virtual_machine_v2" "web" {
  ext_id = data.nutanix_virtual_machines_v2.named.vms[0].ext_id
}

output "power_state" {
  value = data.nutanix_virtual_machine_v2.web.power_state
}
