resource "oxide_silo" "support" {
  name             = "support"
  description      = "The support department"
  discoverable     = true
  identity_mode    = "saml_jit"
  quotas           = { cpus = 64, memory = 256 * pow(2, 30), storage = pow(2, 40) }
  tls_certificates = []
}

resource "oxide_silo_saml_identity_provider" "sso" {
  silo                    = oxide_silo.support.id
  name                    = "sso"
  description             = "The company's login"
  idp_entity_id           = "https://sso.example.com"
  sp_client_id            = "oxide-support"
  acs_url                 = "https://support.sys.example.com/login/support/saml/sso"
  slo_url                 = "https://support.sys.example.com/logout"
  technical_contact_email = "ops@example.com"
  idp_metadata_source     = { type = "base64_encoded_xml", data = base64encode("<EntityDescriptor entityID=\"https://sso.example.com\"/>") }
}
