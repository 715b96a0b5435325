terraform {
  required_providers {
    oxide = {
      source = "freehold.internal/freehold/oxide"
    }
  }
}

# The login comes from OXIDE_PROFILE, or from OXIDE_HOST and OXIDE_TOKEN.
provider "oxide" {}
