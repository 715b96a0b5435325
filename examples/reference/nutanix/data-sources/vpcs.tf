data "nutanix_vpcs" "shop" {
  metadata {
    filter = "name==shop"
  }
}

output "vpc_ids" {
  value = data.nutanix_vpcs.shop.entities[*].metadata.uuid
}
