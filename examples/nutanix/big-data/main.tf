terraform {
  required_providers {
    nutanix = {
      source = "freehold.internal/freehold/nutanix"
    }
  }
}

# The login comes from NUTANIX_ENDPOINT, with NUTANIX_API_KEY or NUTANIX_USERNAME and NUTANIX_PASSWORD.
provider "nutanix" {}

data "nutanix_clusters_v2" "named" {
  filter = "name eq '${replace(var.cluster, "'", "''")}'"

  lifecycle {
    postcondition {
      condition     = length(self.cluster_entities) == 1
      error_message = "var.cluster must be the name of exactly one cluster."
    }
  }
}

data "nutanix_hosts_v2" "all" {
  filter = "cluster/uuid eq '${local.cluster_id}'"
}

data "nutanix_images_v2" "boot" {
  filter = "name eq '${replace(var.image, "'", "''")}'"
}

data "nutanix_subnets_v2" "data" {
  filter = "name eq '${replace(var.subnet, "'", "''")}'"
}

locals {
  cluster_id = one(data.nutanix_clusters_v2.named.cluster_entities).ext_id
  image_id   = one(data.nutanix_images_v2.boot.images).ext_id
  subnet_id  = one(data.nutanix_subnets_v2.data.subnets).ext_id

  # A failed host is still listed, so its worker stays in the configuration.
  host_ids = { for host in data.nutanix_hosts_v2.all.host_entities : host.host_name => host.ext_id }
}
