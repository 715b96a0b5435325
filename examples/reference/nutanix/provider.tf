terraform {
  required_providers {
    nutanix = {
      source = "freehold.internal/freehold/nutanix"
    }
  }
}

# The login comes from NUTANIX_ENDPOINT, NUTANIX_USERNAME and NUTANIX_PASSWORD.
provider "nutanix" {}
