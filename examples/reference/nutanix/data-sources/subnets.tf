data "nutanix_subnets" "primary" {
  metadata {
    filter = "name==primary"
  }
}

output "vlan_ids" {
  value = data.nutanix_subnets.primary.entities[*].vlan_id
}
