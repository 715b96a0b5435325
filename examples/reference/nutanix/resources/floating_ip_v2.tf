data "nutanix_subnet" "external" {
  subnet_name = "external"
}

data "nutanix_vpc" "shop" {
  vpc_name = "shop"
}

resource "nutanix_floating_ip_v2" "web" {
  name                      = "web"
  external_subnet_reference = data.nutanix_subnet.external.id

  association {
    private_ip_association {
      vpc_reference = data.nutanix_vpc.shop.id
      private_ip {
        ipv4 { value = "10.30.0.80" }
      }
    }
  }
}
