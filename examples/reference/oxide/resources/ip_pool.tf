resource "oxide_ip_pool" "public" {
  name        = "public"
  description = "External addresses"
  ranges      = [{ first_address = "10.20.0.10", last_address = "10.20.0.99" }]
}
