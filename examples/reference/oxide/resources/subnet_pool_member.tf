# Import id: <subnet_pool_id>/<id>

resource "oxide_subnet_pool" "clusters" {
  name        = "clusters"
  description = "External subnets"
  ip_version  = "v4"
}

resource "oxide_subnet_pool_member" "clusters" {
  subnet_pool_id    = oxide_subnet_pool.clusters.id
  subnet            = "10.30.0.0/16"
  min_prefix_length = 24
  max_prefix_length = 28
}
