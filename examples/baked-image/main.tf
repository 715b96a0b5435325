terraform {
  required_providers {
    openstack = {
      source = "freehold.internal/freehold/openstack"
    }
  }
}

# The login comes from OS_CLOUD and clouds.yaml, or from the other OS_* variables.
provider "openstack" {}
