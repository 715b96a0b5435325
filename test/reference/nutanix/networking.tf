data "nutanix_subnet" "for_shop" {
  subnet_name = "external"
}

resource "nutanix_vpc_v2" "shop" {
  name = "shop"

  external_subnets {
    subnet_reference = data.nutanix_subnet.for_shop.id
  }
}

resource "nutanix_floating_ip_v2" "gateway" {
  name                      = "gateway"
  external_subnet_reference = data.nutanix_subnet.for_shop.id
}
