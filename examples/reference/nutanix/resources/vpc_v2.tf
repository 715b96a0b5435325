data "nutanix_subnet" "external" {
  subnet_name = "external"
}

resource "nutanix_vpc_v2" "analytics" {
  name = "analytics"

  external_subnets {
    subnet_reference = data.nutanix_subnet.external.id
  }
}
