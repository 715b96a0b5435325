data "nutanix_vpc" "shop" {
  vpc_name = "shop"
}

output "vpc_id" {
  value = data.nutanix_vpc.shop.id
}
