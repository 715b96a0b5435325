data "nutanix_subnet" "external" {
  subnet_name = "external"
}

resource "nutanix_vpc" "billing" {
  name                           = "billing"
  external_subnet_reference_uuid = [data.nutanix_subnet.external.id]

  common_domain_name_server_ip_list {
    ip = "192.0.2.53"
  }
}
