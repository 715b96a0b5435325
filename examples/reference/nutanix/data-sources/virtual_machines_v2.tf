data "nutanix_virtual_machines_v2" "web" {
  filter = "startswith(name, 'web-')"
}

output "web_ids" {
  value = data.nutanix_virtual_machines_v2.web.vms[*].ext_id
}
