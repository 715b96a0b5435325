resource "oxide_subnet_pool" "routed" {
  name        = "routed"
  description = "External subnets"
  ip_version  = "v4"
}
