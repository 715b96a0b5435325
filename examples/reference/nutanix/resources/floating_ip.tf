data "nutanix_subnet" "external" {
  subnet_name = "external"
}

data "nutanix_vpc" "shop" {
  vpc_name = "shop"
}

resource "nutanix_floating_ip" "mail" {
  external_subnet_reference_uuid = data.nutanix_subnet.external.id
  vpc_reference_uuid             = data.nutanix_vpc.shop.id
  private_ip                     = "10.30.0.25"
}
