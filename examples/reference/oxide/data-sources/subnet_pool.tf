resource "oxide_subnet_pool" "transit" {
  name        = "transit"
  description = "External subnets"
  ip_version  = "v4"
}

data "oxide_subnet_pool" "transit" {
  name = oxide_subnet_pool.transit.name
}
