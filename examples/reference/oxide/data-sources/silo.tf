resource "oxide_silo" "legal" {
  name             = "legal"
  description      = "The legal department"
  discoverable     = true
  quotas           = { cpus = 64, memory = 256 * pow(2, 30), storage = pow(2, 40) }
  tls_certificates = []
}

data "oxide_silo" "legal" {
  name = oxide_silo.legal.name
}
