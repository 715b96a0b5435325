# Import id: <ip_pool_id>/<silo_id>

resource "oxide_silo" "sales" {
  name             = "sales"
  description      = "The sales department"
  discoverable     = true
  quotas           = { cpus = 64, memory = 256 * pow(2, 30), storage = pow(2, 40) }
  tls_certificates = []
}

resource "oxide_ip_pool" "sales" {
  name        = "sales"
  description = "External addresses"
  ranges      = [{ first_address = "10.21.0.10", last_address = "10.21.0.99" }]
}

resource "oxide_ip_pool_silo_link" "sales" {
  ip_pool_id = oxide_ip_pool.sales.id
  silo_id    = oxide_silo.sales.id
  is_default = true
}
