# Import id: <subnet_pool_id>/<silo_id>

resource "oxide_silo" "research" {
  name             = "research"
  description      = "The research department"
  discoverable     = true
  quotas           = { cpus = 64, memory = 256 * pow(2, 30), storage = pow(2, 40) }
  tls_certificates = []
}

resource "oxide_subnet_pool" "research" {
  name        = "research"
  description = "External subnets"
  ip_version  = "v4"
}

resource "oxide_subnet_pool_silo_link" "research" {
  subnet_pool_id = oxide_subnet_pool.research.id
  silo_id        = oxide_silo.research.id
  is_default     = true
}
