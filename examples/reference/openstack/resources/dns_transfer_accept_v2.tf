variable "transfer_request_id" {}
variable "transfer_key" {}

resource "openstack_dns_transfer_accept_v2" "brand" {
  zone_transfer_request_id = var.transfer_request_id
  key                      = var.transfer_key
}
