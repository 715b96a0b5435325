resource "oxide_silo" "finance" {
  name             = "finance"
  description      = "The finance department"
  discoverable     = true
  quotas           = { cpus = 64, memory = 256 * pow(2, 30), storage = pow(2, 40) }
  tls_certificates = []
}
